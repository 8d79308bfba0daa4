kernel_tests = executable(
  'kernel_tests', 'exact_gemm.cpp', 'guarded_matrix.cpp', 'test_output_orders.cpp', 'test_table.cpp',
  dependencies: [catch2, sim_backend],
)
foreach tag : ['simt', 'volta', 'mma_sync', 'hopper', 'clusters', 'splits', 'names', 'orders']
  test('kernels ' + tag, kernel_tests, args: '[@0@]'.format(tag), timeout: 1800)
endforeach
