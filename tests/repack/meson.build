repack_tests = executable(
  'repack_tests', 'test_copy.cpp', 'test_plans.cpp', 'test_turns.cpp',
  '../kernels/exact_gemm.cpp', '../kernels/guarded_matrix.cpp',
  dependencies: [catch2, sim_backend],
)
test('repack', repack_tests, timeout: 1800)
