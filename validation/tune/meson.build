# For developers: these link the library's insides, and are not installed.
if build_gpu
  executable('sweep', 'rivals.cpp', 'sweep.cpp', gpu_machine_sources, dependencies: [validation_parts, gpu_backend])
endif
if build_gpu or build_simulator
  executable(
    'fit', 'fit.cpp', 'rivals.cpp', 'times.cpp',
    dependencies: [validation_parts, build_gpu ? gpu_backend : sim_backend],
  )
endif
