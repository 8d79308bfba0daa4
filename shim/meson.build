# Defines tgblas_library and tgblas_sim_library: one shim, linked to each backend.
shim_include = include_directories('..')

# A C caller may pass any int as an enum, and the shim has to look at it to refuse it.
any_int_as_enum = sanitized ? ['-fno-sanitize=enum'] : []

observe_sources = files(
  'observe/difference.cpp', 'observe/gemm_record.cpp', 'observe/ledger.cpp', 'observe/observer.cpp',
  'observe/surroundings.cpp', 'observe/trace_file.cpp', 'observe/verification.cpp', 'stand_in.cpp',
)

shim = static_library(
  'shim',
  'copy_call.cpp', 'cublas_library.cpp', 'emulation_routines.cpp', 'fallback.cpp', 'gemm_call.cpp', 'gemv_call.cpp',
  'grouped_call.cpp', 'handle.cpp', 'handle_makers.cpp', 'handle_routines.cpp', 'process.cpp', 'status.cpp',
  'submit.cpp', 'tgblas_api.cpp', 'trsm_call.cpp', 'twins.cpp',
  'lt/algo_routines.cpp', 'lt/attributes.cpp', 'lt/descriptor_routines.cpp', 'lt/heuristic.cpp',
  'lt/matmul.cpp', 'lt/route.cpp', 'lt/translate.cpp', 'lt/transform.cpp',
  observe_sources,
  include_directories: [shim_include, public_include, src_include],
  cpp_args: ['-DTGBLAS_VERSION="@0@"'.format(meson.project_version()), any_int_as_enum],
  dependencies: cuda_headers,
  pic: true,
)

cublas_exports = []
foreach line : fs.read('routines.inc').split('\n')
  if line.startswith('TGBLAS_ROUTINE(')
    cublas_exports += line.split('(')[1].split(')')[0]
  elif line.startswith('TGBLAS_TWINS(')
    twin = line.split('(')[1].split(',')[0]
    cublas_exports += [twin, twin + '_64']
  endif
endforeach
export_map = configure_file(
  input: 'exports.map.in', output: 'exports.map', configuration: {'cublas_exports': '; '.join(cublas_exports)},
)

shim_link_args = [
  '-Wl,--version-script=' + meson.current_build_dir() / 'exports.map',
  '-Wl,--no-undefined-version',  # a listed routine must be defined
  '-Wl,-z,nodelete',  # handles and kernel names outlive a dlclose
]
if not sanitized  # the sanitizers hook the shared libstdc++
  shim_link_args += ['-static-libstdc++', '-static-libgcc']
endif
shim_library_options = {
  'version': meson.project_version(),
  'include_directories': shim_include,
  'link_whole': shim,
  'link_args': shim_link_args,
  'link_depends': export_map,
  'install': true,
}

if build_gpu
  tgblas_library = shared_library(
    'tgblas', 'machine_gpu.cpp', dependencies: [gpu_backend, dl], kwargs: shim_library_options,
  )
endif

if build_simulator
  tgblas_sim_library = shared_library(
    'tgblas_sim', 'machine_sim.cpp', dependencies: [sim_backend, dl], kwargs: shim_library_options,
  )
endif

# Whatever the rest of the build asks for, its dlsym must end in a jump. And it must not load the system's
# libstdc++ into programs that bring a newer one.
tgblas_dlsym_library = shared_module(
  'tgblas_dlsym', '../launcher/dlsym.cpp',
  include_directories: public_include, dependencies: dl,
  cpp_args: ['-O2', '-foptimize-sibling-calls', '-fno-exceptions', '-fno-sanitize=all'],
  link_args: ['-static-libstdc++', '-static-libgcc', '-fno-sanitize=all'],
  install: true,
)

install_headers('../include/tgblas/tgblas.h', subdir: 'tgblas')
