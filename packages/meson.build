# The pkg-config and CMake packages. Each finds the installation from its own place, so that it can be moved.
library_folder = get_option('prefix') / get_option('libdir')
relative_include = run_command(
  find_program('python3'), '-c', 'import os, sys; print(os.path.relpath(*sys.argv[1:]))',
  get_option('prefix') / get_option('includedir'), library_folder, check: true,
).stdout().strip()

# A build without the GPU's library offers the simulator's under the plain name too.
library_name = build_gpu ? 'tgblas' : 'tgblas_sim'
description = 'A drop-in replacement for the GEMM routines of cuBLAS'

# Under --as-needed, a plain -lcublas is dropped when tgblas has every routine that the program calls.
cublas_behind = '-Wl,--push-state,--no-as-needed -lcublas -lcublasLt -Wl,--pop-state'
if toolkit_library_folder != ''
  cublas_behind = '-L"@0@" @1@'.format(toolkit_library_folder, cublas_behind)
endif

pc_files = {
  'tgblas': [description, '-l' + library_name],
  'tgblas-ahead': [description + ', with cuBLAS behind it for the rest', '-l' + library_name + ' ' + cublas_behind],
}
if build_simulator
  pc_files += {'tgblas-sim': [description + ', simulated on host pointers', '-ltgblas_sim']}
endif
facts = {'version': meson.project_version(), 'relative_include': relative_include}
foreach name, package : pc_files
  configure_file(
    input: 'tgblas.pc.in', output: name + '.pc', install_dir: get_option('libdir') / 'pkgconfig',
    configuration: facts + {'name': name, 'description': package[0], 'libraries': package[1]},
  )
endforeach

foreach file : ['tgblasConfig.cmake', 'tgblasConfigVersion.cmake']
  configure_file(
    input: file + '.in', output: file, install_dir: get_option('libdir') / 'cmake/tgblas',
    configuration: facts + {'library_name': library_name, 'abi_version': abi_version},
  )
endforeach
