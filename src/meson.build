# Defines gpu_backend and sim_backend: everything below the shim, for each of the two machines.
src_include = include_directories('.')

subdir('core')
subdir('isa')
subdir('kernels')
subdir('runtime')

backend_sources = [core_sources, kernel_table_sources, runtime_sources, files(
  'select/bank_passes.cpp',
  'select/candidates.cpp',
  'select/choose.cpp',
  'select/direct_plans.cpp',
  'select/emulation_plans.cpp',
  'select/gemv_plans.cpp',
  'select/hopper_cost.cpp',
  'select/hopper_row_cost.cpp',
  'select/lockstep_cost.cpp',
  'select/repack_plans.cpp',
  'select/row_kinds.cpp',
  'select/skinny_cost.cpp',
  'select/skinny_plans.cpp',
  'select/small_plans.cpp',
  'select/tiny_cost.cpp',
  'select/tiny_packed_cost.cpp',
  'select/tiny_plans.cpp',
)]

rounding_args = host_machine.cpu_family() == 'x86_64' ? ['-msse4.1'] : []

if build_gpu
  gpu_backend = declare_dependency(
    dependencies: ptx_isa,
    link_with: static_library(
      'gpu_backend', backend_sources, gpu_kernel_objects,
      include_directories: kernel_units_include,
      # A search for a plan is a fifth shorter so. The simulator's build keeps the assertions.
      cpp_args: ['-DTGBLAS_UNITS=GPU_UNITS', '-U_GLIBCXX_ASSERTIONS'] + rounding_args,
      override_options: ['optimization=3'],
      dependencies: ptx_isa, pic: true, gnu_symbol_visibility: 'hidden',
    ),
  )
endif

if build_simulator
  sim_backend = declare_dependency(
    dependencies: sim_isa,
    link_with: static_library(
      'sim_backend', backend_sources, sim_kernel_sources,
      include_directories: kernel_units_include,
      cpp_args: '-DTGBLAS_UNITS=SIM_UNITS',
      dependencies: sim_isa, pic: true, gnu_symbol_visibility: 'hidden',
    ),
  )
endif
