skinny_tests = executable(
  'skinny_tests', '../kernels/exact_gemm.cpp', '../kernels/guarded_matrix.cpp', 'test_plans.cpp',
  'test_skinny.cpp',
  dependencies: [catch2, sim_backend],
)
foreach tag : ['parts', 'batches', 'plans']
  test('skinny ' + tag, skinny_tests, args: '[@0@]'.format(tag), timeout: 1800)
endforeach
