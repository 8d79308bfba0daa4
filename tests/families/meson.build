family_tests = executable(
  'family_tests', 'test_simt.cpp', 'test_volta.cpp', include_directories: '..',
  dependencies: [catch2, sim_isa], override_options: ['optimization=0'],
)
test('families', family_tests, timeout: 300)
