# Sourced by validate and bench: builds no more than this machine can run.
# shellcheck shell=bash source-path=SCRIPTDIR
. "$(dirname "${BASH_SOURCE[0]}")/tools.sh"

# The values of the Meson option `chips` for the GPUs here, with commas between. Empty without a GPU.
chips_here() {
  local capability capabilities
  if ! capabilities=$(nvidia-smi --query-gpu=compute_cap --format=csv,noheader 2>/dev/null); then
    # A GPU that cannot be asked is still a GPU, and the command will say what is wrong with it.
    if compgen -G '/dev/nvidia[0-9]*' >/dev/null; then echo all; fi
    return
  fi
  for capability in $capabilities; do
    case $capability in
      7.[02]) echo 70 ;;
      7.5) echo 75 ;;
      8.0) echo 80 ;;
      8.*) echo 86 ;;
      9.0) echo 90 ;;
      *) echo ptx ;;
    esac
  done | sort -u | paste -sd,
}

# Usage: is_among WORD WORDS...
is_among() {
  local word
  for word in "${@:2}"; do [[ $word == "$1" ]] && return; done
  return 1
}

# Usage: run_tgblas ARGUMENTS... The build talks on stderr, so that stdout is the command's alone.
run_tgblas() {
  local chips folder all_kernels=false targets=()
  chips=$(chips_here)
  need_build_tools
  if [[ -n $chips ]] && ! is_among --simulator "$@"; then
    if is_among --all-kernels "$@" || is_among --kernel "${@%%=*}"; then all_kernels=true; fi
    folder=$root/build-gpu
    configure "$folder" -Dsimulator=disabled -Dtests=disabled "-Dchips=$chips" "-Dall_kernels=$all_kernels"
  else
    # These will only be told that there is no GPU, which takes no kernels.
    if [[ $1 == bench ]] || is_among --require-gpu "$@"; then targets=(validation/tgblas); fi
    need_boost
    folder=$root/build-sim
    configure "$folder" -Dgpu=disabled -Dsimulator=enabled -Dtests=disabled
  fi
  ninja -C "$folder" "${targets[@]}" >&2
  exec "$folder/validation/tgblas" "$@"
}
