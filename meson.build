project(
  'tgblas', 'cpp',
  version: '0.1.0',
  meson_version: '>=1.0.0',
  default_options: ['cpp_std=c++20', 'optimization=2', 'debug=false', 'warning_level=2'],
)

fs = import('fs')
cpp = meson.get_compiler('cpp')

# The simulator build needs the toolkit too, for cuBLAS's headers.
nvcc = find_program('nvcc', '/usr/local/cuda/bin/nvcc')

# Ask nvcc where its toolkit is: it may be a wrapper script, and conda has a layout of its own.
# A distribution's nvcc names no folder, because its files are in the compiler's default ones.
cuda_include_args = []
cuda_library_dirs = []
nvcc_steps = run_command(nvcc, '--dryrun', '-ccbin', cpp.cmd_array()[-1], '-E', '-x', 'cu', '/dev/null', check: true)
foreach step : nvcc_steps.stderr().split('\n')
  if step.startswith('#$ INCLUDES="-I')
    cuda_include_dir = step.split('"')[1].substring(2)
    cuda_include_args = ['-isystem', cuda_include_dir]
    cuda_library_dirs = [fs.parent(cuda_include_dir) / 'lib', fs.parent(cuda_include_dir) / 'lib64']
  endif
endforeach
cuda_headers = declare_dependency(compile_args: cuda_include_args)
cpp.has_header('cublas_v2.h', dependencies: cuda_headers, required: true)

dl = cpp.find_library('dl')
threads = dependency('threads')
cudart = cpp.find_library('cudart_static', dirs: cuda_library_dirs, required: get_option('gpu'))
cuda_runtime = declare_dependency(dependencies: [cuda_headers, cudart, dl, cpp.find_library('rt'), threads])
boost_context = dependency('boost', modules: ['context'], include_type: 'system', required: get_option('simulator'))

build_gpu = cudart.found()
build_simulator = boost_context.found()

# Meson sets no run-time path for a Boost outside the system's folders.
foreach boost_root : [] + meson.get_external_property('boost_root', [])
  boost_context = declare_dependency(dependencies: boost_context, link_args: '-Wl,-rpath,' + boost_root / 'lib')
endforeach

sanitized = get_option('b_sanitize') != 'none'

abi_version = meson.project_version().split('.')[0]  # the number in the sonames

public_include = include_directories('include')

subdir('src')
subdir('shim')
subdir('launcher')
subdir('validation')
subdir('packages')
subdir('examples')
subdir('tests')

summary({'GPU library': build_gpu, 'simulator': build_simulator, 'tests': build_tests}, bool_yn: true)
