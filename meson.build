project(
  'tgblas', 'cpp',
  version: '0.1.0',
  meson_version: '>=1.0.0',
  default_options: ['cpp_std=c++20', 'optimization=2', 'debug=false', 'warning_level=2'],
)

cpp = meson.get_compiler('cpp')
nvcc = find_program('nvcc', '/usr/local/cuda/bin/nvcc')
cuda_root = '/usr/local/cuda'
cuda_headers = declare_dependency(compile_args: ['-isystem', cuda_root / 'include'])
cuda_runtime = declare_dependency(
  dependencies: [
    cuda_headers,
    cpp.find_library('cudart_static', dirs: cuda_root / 'lib64'),
    cpp.find_library('dl'), cpp.find_library('rt'), dependency('threads'),
  ],
)
boost_context = declare_dependency(
  compile_args: ['-isystem', '/opt/dev/conda/include'],
  dependencies: cpp.find_library('boost_context', dirs: '/opt/dev/conda/lib'),
)
build_gpu = true
build_simulator = true

subdir('src')
