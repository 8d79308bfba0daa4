kernel_tests = executable(
  'kernel_tests', 'exact_gemm.cpp', 'fused_gemm.cpp', 'guarded_matrix.cpp',
  'test_fusion.cpp', 'test_gathering.cpp', 'test_moving_tiles.cpp', 'test_output_orders.cpp', 'test_short_stage.cpp',
  'test_table.cpp', 'test_widened_floats.cpp',
  dependencies: [catch2, sim_backend],
)
foreach tag : ['simt', 'volta', 'mma_sync', 'hopper', 'clusters', 'splits', 'names', 'orders', 'fusion', 'fused hopper',
               'direct', 'gemv', 'short stage']
  test('kernels ' + tag, kernel_tests, args: '[@0@]'.format(tag), timeout: 1800)
endforeach

cuobjdump = find_program('cuobjdump', '/usr/local/cuda/bin/cuobjdump', required: false)
if cuobjdump.found() and gpu_kernel_objects.length() > 0
  test(
    'machine code', python,
    args: [files('test_machine_code.py'), cuobjdump.full_path(), gpu_kernel_objects], timeout: 1800, priority: 1,
  )
endif
