tiny_tests = executable(
  'tiny_tests', '../kernels/guarded_matrix.cpp', 'spaced_batch.cpp', 'test_packed.cpp', 'test_tiny.cpp',
  dependencies: [catch2, sim_backend],
)
test('tiny', tiny_tests, timeout: 1800)
