test('select', executable('select_tests', 'test_choose.cpp', dependencies: [catch2, sim_backend]), timeout: 600)
