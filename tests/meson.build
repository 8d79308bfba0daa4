tests_option = get_option('tests').require(build_simulator, error_message: 'the tests run on the simulator')
catch2 = dependency('catch2-with-main', version: '>=3.0', include_type: 'system', required: tests_option)
build_tests = catch2.found()
if not build_tests
  subdir_done()
endif

# conda-forge's Catch2 needs the newer libstdc++ that lies beside it.
if catch2.type_name() == 'pkgconfig'
  catch2 = declare_dependency(dependencies: catch2, link_args: '-L' + catch2.get_variable('libdir'))
endif
python = find_program('python3')

foreach folder : ['core', 'layout', 'isa', 'iterator', 'families', 'kernels', 'repack', 'skinny', 'tiny', 'select', 'runtime', 'shim', 'launcher', 'validation', 'scripts']
  subdir(folder)
endforeach
