instruction_groups = ['convert', 'math', 'matrix_move', 'mbarrier', 'memory', 'mma', 'thread', 'tma', 'wgmma']
instruction_sources = []
foreach group : instruction_groups
  instruction_sources += files('instructions' / group + '.cpp')
endforeach

# Unoptimised, these compile in half the time, and the simulator does the work.
test('isa', executable(
  'isa_tests', instruction_sources,
  'test_addresses.cpp', 'test_banks.cpp', 'test_barriers.cpp', 'test_driver.cpp', 'test_instructions.cpp',
  'test_waits.cpp',
  dependencies: [catch2, sim_isa, threads], override_options: ['optimization=0'],
), timeout: 300)

# The same instruction tests, in a program that needs only a driver. It exits with 77 without a GPU.
if build_gpu
  instruction_objects = []
  foreach group : instruction_groups
    instruction_objects += custom_target(
      'isa_gpu_' + group, input: 'instructions' / group + '.cpp', output: group + '.o', depfile: group + '.d',
      command: nvcc_compile + ['-gencode=arch=compute_90a,code=sm_90a'],
    )
  endforeach
  test('isa_gpu', executable(
    'isa_gpu_tests', 'gpu_main.cpp', instruction_objects,
    dependencies: ptx_isa, link_args: ['-static-libstdc++', '-static-libgcc'],
  ), timeout: 300)
endif
