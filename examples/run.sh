#!/usr/bin/env bash
# Usage: examples/run.sh [FOLDER OF libtgblas.so, by default where scripts/validate builds it]
# Runs gemm.cpp on the GPU with and without tgblas, showing each command and checking who served it.
set -euo pipefail

examples=$(cd "$(dirname "$0")" && pwd)
lib=$(realpath -m "${1:-$examples/../build-gpu/shim}")
if [[ ! -e $lib/libtgblas.so ]]; then
  echo "run.sh: there is no $lib/libtgblas.so; run scripts/validate first, or name its folder" >&2
  exit 1
fi
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

show() {
  echo "\$ $*"
  "$@" | tee output
}

expect() {
  local line
  for line in "$@"; do
    grep -qF "$line" output || { echo "run.sh: expected \"$line\"" >&2 && exit 1; }
  done
  echo
}

echo "# As it is"
show nvcc "$examples/gemm.cpp" -lcublas -o gemm
show ./gemm
expect "served by: cuBLAS"

echo "# Preloaded"
show env LD_PRELOAD="$lib/libtgblas.so" ./gemm
expect "served by: tgblas" "cublasSaxpy: right results"

echo "# Preloaded, and told to forward"
show env LD_PRELOAD="$lib/libtgblas.so" TGBLAS_MODE=off ./gemm
expect "served by: cuBLAS"

echo "# Linked ahead of cuBLAS"
show nvcc "$examples/gemm.cpp" -L"$lib" -Xlinker -rpath="$lib" -ltgblas -lcublas -o gemm
show ./gemm
expect "served by: tgblas" "cublasSaxpy: right results"

echo "# Relinked"
show nvcc "$examples/gemm.cpp" -DGEMM_ONLY -L"$lib" -Xlinker -rpath="$lib" -ltgblas -o gemm
show ./gemm
expect "served by: tgblas" "libcublas in the process: no"

echo "All five runs gave the right results."
