test(
  'select',
  executable(
    'select_tests', 'test_choose.cpp', 'test_cycle_math.cpp', 'test_double_mma.cpp', 'test_speed.cpp',
    dependencies: [catch2, sim_backend],
  ),
  timeout: 600,
)
