# Defines ptx_isa and sim_isa, and nvcc_compile, the command that compiles device code.
if build_gpu
  # For a custom_target with one input, one output and a depfile; append the -gencode options.
  nvcc_compile = [
    find_program(meson.project_source_root() / 'scripts' / 'strict-nvcc'), nvcc,
    '-x', 'cu', '-std=c++20', '-O2', '--expt-relaxed-constexpr', '-ccbin', cpp.cmd_array()[-1],
    '-Xcompiler=-fPIC,-fvisibility=hidden', '-Xfatbin=-compress-all', '-Wno-deprecated-gpu-targets',
    '-I' + meson.project_source_root() / 'src', '-I' + meson.current_source_dir() / 'ptx',
    '-MD', '-MF', '@DEPFILE@', '-c', '@INPUT@', '-o', '@OUTPUT@',
  ]

  cluster_probe = custom_target(
    input: 'ptx/cluster_probe.cu', output: 'cluster_probe.o', depfile: 'cluster_probe.d',
    command: nvcc_compile + ['-gencode=arch=compute_90,code=sm_90'],
  )
  ptx_isa = declare_dependency(
    include_directories: src_include,
    dependencies: cuda_runtime,
    link_with: static_library(
      'ptx_isa', 'ptx/code_reserve.cpp', 'ptx/driver.cpp', 'ptx/kernel_function.cpp', 'ptx/scratch_driver.cpp',
      'ptx/tensor_map.cpp', cluster_probe,
      include_directories: src_include, dependencies: cuda_headers, pic: true, gnu_symbol_visibility: 'hidden',
    ),
  )
endif

if build_simulator
  subdir('sim')
endif
