iterator_tests = executable(
  'iterator_tests', 'test_global_memory.cpp', 'test_shared_memory.cpp', include_directories: '..',
  dependencies: [catch2, sim_isa], override_options: ['optimization=0'],
)
test('iterator', iterator_tests, timeout: 300)
