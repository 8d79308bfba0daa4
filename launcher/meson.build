# Defines launcher, the code of `tgblas run`. libtgblas_dlsym.so is built beside the library, in shim/.
launcher = declare_dependency(
  include_directories: [include_directories('..'), src_include],
  link_with: static_library(
    'launcher', 'environment.cpp', 'preload.cpp', 'run_command.cpp', 'start.cpp', core_sources,
    include_directories: [include_directories('..'), src_include],
    cpp_args: ['-DTGBLAS_VERSION="@0@"'.format(meson.project_version()), '-DTGBLAS_ABI="@0@"'.format(abi_version)],
  ),
)
