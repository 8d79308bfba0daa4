tiny_tests = executable(
  'tiny_tests', '../kernels/guarded_matrix.cpp', 'spaced_batch.cpp', 'test_tiny.cpp',
  dependencies: [catch2, sim_backend],
)
test('tiny', tiny_tests, timeout: 1800)

cuobjdump = find_program('cuobjdump', required: false)
if build_gpu and cuobjdump.found()
  test('machine code', python, args: [files('test_machine_code.py'), cuobjdump.full_path(), gpu_kernel_objects], timeout: 1800)
endif
