test(
  'select',
  executable(
    'select_tests', 'test_choose.cpp', 'test_cycle_math.cpp', 'test_double_mma.cpp', 'test_fitting.cpp',
    'test_small_batches.cpp', 'test_speed.cpp',
    cpp_args: rounding_args, dependencies: [catch2, fitting_parts, sim_backend],
  ),
  timeout: 600,
)
