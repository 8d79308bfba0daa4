# Each stand-in has a folder of its own, because both are called libcublas.
computing_options = {
  'sources': files('computing_cublas.cpp'), 'dependencies': cuda_headers, 'link_args': '-Wl,--default-symver',
}
subdir('cublas12')
subdir('cublas13')

app_options = {
  'include_directories': public_include, 'dependencies': [cuda_headers, dl],
  'override_options': ['optimization=0'],
}
app = executable('app', 'app.cpp', cpp_args: '-DLINKED', link_with: computing_cublas_13, kwargs: app_options)
bare_app = executable('bare_app', 'app.cpp', kwargs: app_options)

launcher_environment = default_settings + {
  'BUILD': meson.project_build_root(),
  'CXX': cpp.cmd_array()[-1],
  'MESON': find_program('meson').full_path(),
  'VERSION': meson.project_version(),
}
launcher_tests = ['run', 'report', 'trace', 'verify', 'settings']
if not sanitized  # A project that knows nothing of the sanitizers could not link the library.
  launcher_tests += 'packages'
endif
foreach name : launcher_tests
  test(
    name, python, args: ['-B', '-m', 'unittest', 'test_' + name], workdir: meson.current_source_dir(),
    env: launcher_environment, suite: 'launcher', timeout: 120,
    depends: [app, bare_app, computing_cublas_12, stub_lt_12, stub_lt_13, tgblas_command, tgblas_sim_library,
              tgblas_dlsym_library],
  )
endforeach

# With the shim inside it, to reach the comparison and the simulator's streams.
test(
  'difference',
  executable(
    'difference_test', 'difference_test.cpp', '../../shim/machine_sim.cpp',
    include_directories: [shim_include, public_include], link_whole: shim,
    dependencies: [catch2, cuda_headers, sim_backend, dl], override_options: ['optimization=0'],
  ),
  env: default_settings, suite: 'launcher',
)
