tests_option = get_option('tests').require(build_simulator, error_message: 'the tests run on the simulator')
catch2 = dependency('catch2-with-main', version: '>=3.0', include_type: 'system', required: tests_option)
build_tests = catch2.found()
if not build_tests
  subdir_done()
endif

foreach folder : ['core', 'layout', 'isa', 'iterator', 'kernels', 'select', 'shim', 'validation', 'scripts']
  if fs.exists(folder / 'meson.build')
    subdir(folder)
  endif
endforeach
