# For developers: these link the library's insides, and are not installed.
if build_gpu
  executable('sweep', 'rivals.cpp', 'sweep.cpp', gpu_machine_sources, dependencies: [validation_parts, gpu_backend])
endif

fitting_parts = declare_dependency(
  sources: files('constants.cpp', 'descent.cpp', 'misfit.cpp', 'rivals.cpp', 'times.cpp'),
  compile_args: '-DSELECT_SOURCES="@0@"'.format(meson.project_source_root() / 'src/select'),
  dependencies: [validation_parts, threads],
)
if build_gpu or build_simulator
  executable('fit', 'fit.cpp', dependencies: [fitting_parts, build_gpu ? gpu_backend : sim_backend])
endif
