runtime_tests = executable(
  'runtime_tests', 'test_scratch.cpp', 'test_provision.cpp', '../kernels/exact_gemm.cpp', '../kernels/guarded_matrix.cpp',
  '../shim/count_allocations.cpp',
  dependencies: [catch2, sim_backend, threads],
)
test('runtime', runtime_tests, timeout: 600)
