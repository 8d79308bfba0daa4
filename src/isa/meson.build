# Defines ptx_isa and sim_isa, and nvcc_compile, the command that compiles device code.
if build_gpu
  ptx_isa = declare_dependency(
    include_directories: src_include,
    dependencies: cuda_runtime,
    link_with: static_library(
      'ptx_isa', 'ptx/driver.cpp',
      include_directories: src_include, dependencies: cuda_headers, pic: true, gnu_symbol_visibility: 'hidden',
    ),
  )

  # For a custom_target with one input, one output and a depfile; append the -gencode options.
  nvcc_compile = [
    find_program(meson.project_source_root() / 'scripts' / 'strict-nvcc'), nvcc,
    '-x', 'cu', '-std=c++20', '-O2', '--expt-relaxed-constexpr', '-ccbin', cpp.cmd_array()[-1],
    '-Xcompiler=-fPIC,-fvisibility=hidden', '-Xfatbin=-compress-all',
    '-I' + meson.project_source_root() / 'src', '-I' + meson.current_source_dir() / 'ptx',
    '-MD', '-MF', '@DEPFILE@', '-c', '@INPUT@', '-o', '@OUTPUT@',
  ]
endif

if build_simulator
  subdir('sim')
endif
