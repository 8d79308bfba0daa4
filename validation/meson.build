# Defines tgblas_command, and validation_parts for its tests. The command loads tgblas and cuBLAS at
# run time and links neither. Its checks share no code with src/, so that a mistake there cannot cancel out.
toolkit_library_folder = ''
foreach folder : cuda_library_dirs
  if fs.is_dir(folder)
    toolkit_library_folder = folder
  endif
endforeach

configure_file(
  input: 'build_facts.hpp.in', output: 'build_facts.hpp',
  configuration: {
    'version': meson.project_version(),
    'command_folder': get_option('prefix') / get_option('bindir'),
    'library_folder': get_option('prefix') / get_option('libdir'),
    'toolkit_library_folder': toolkit_library_folder,
    'standard_benchmark': fs.read('bench/cases.csv'),
  },
)

validation_include = [include_directories('.'), public_include]
validation_library = static_library(
  'validation',
  'bench/arena.cpp', 'bench/call_time.cpp', 'bench/case_file.cpp', 'bench/case_row.cpp', 'bench/delimited.cpp',
  'bench/host_figures.cpp', 'bench/measure.cpp', 'bench/random_cases.cpp', 'bench/result_files.cpp',
  'bench/results.cpp', 'bench/start_up.cpp', 'bench/timing.cpp',
  'check/bounds.cpp', 'check/check.cpp', 'check/companions.cpp', 'check/edges.cpp', 'check/invariance.cpp',
  'check/operands.cpp', 'check/outputs.cpp', 'check/statuses.cpp',
  'gemm/case.cpp', 'gemm/case_companions.cpp', 'gemm/case_name.cpp', 'gemm/entry_point.cpp',
  'library/blas.cpp', 'library/call.cpp', 'library/invoke.cpp', 'library/libraries.cpp', 'library/lt_call.cpp',
  'library/shared_object.cpp',
  'machine/host.cpp',
  'support/arguments.cpp',
  'validate/awkward_cases.cpp', 'validate/awkward_draw.cpp', 'validate/family_cases.cpp',
  'validate/known_breakers.cpp', 'validate/lt_cases.cpp', 'validate/lt_draw.cpp', 'validate/mode_cases.cpp',
  'validate/report.cpp', 'validate/run_case.cpp', 'validate/soak_cases.cpp', 'validate/standard_cases.cpp',
  'validate/tile_cases.cpp', 'validate/tile_lt_cases.cpp',
  include_directories: validation_include, dependencies: cuda_headers,
)
validation_parts = declare_dependency(
  include_directories: validation_include, link_with: validation_library, dependencies: [cuda_headers, dl],
)

if build_gpu
  # Machine code for the H100, and PTX that the driver can compile for any other chip from Volta on.
  oldest_arch = 90
  foreach arch : run_command(nvcc, '--list-gpu-arch', check: true).stdout().split()
    number = arch.split('_')[1].to_int()
    oldest_arch = number >= 70 and number < oldest_arch ? number : oldest_arch
  endforeach
  device_code = {}
  foreach folder, source : {'machine': 'gpu_kernels.cu', 'scenarios': 'kernels.cu'}
    device_code += {folder: custom_target(
      input: folder / source, output: '@BASENAME@.o', depfile: '@BASENAME@.d',
      command: [
        nvcc, '-std=c++20', '-O2', '-ccbin', cpp.cmd_array()[-1], '-Xcompiler=-fPIC', '-Wno-deprecated-gpu-targets',
        '-gencode=arch=compute_90,code=sm_90', '-gencode=arch=compute_@0@,code=compute_@0@'.format(oldest_arch),
        '-I' + meson.current_source_dir(), '-MD', '-MF', '@DEPFILE@', '-c', '@INPUT@', '-o', '@OUTPUT@',
      ],
    )}
  endforeach
  gpu_machine_sources = [device_code['machine'], files('machine/gpu.cpp', 'machine/gpu_fence.cpp')]
  scenario_sources = [device_code['scenarios']] + files(
    'scenarios/companions.cpp', 'scenarios/concurrency.cpp', 'scenarios/job.cpp', 'scenarios/lifetimes.cpp',
    'scenarios/list.cpp', 'scenarios/memory.cpp', 'scenarios/neighbours.cpp', 'scenarios/resources.cpp',
    'scenarios/own_scratch.cpp',
  )
else
  gpu_machine_sources = files('machine/no_gpu.cpp')
  scenario_sources = files('scenarios/no_gpu.cpp')
endif

tgblas_command = executable(
  'tgblas', 'main.cpp', 'info.cpp', 'bench/command.cpp', 'validate/command.cpp', gpu_machine_sources, scenario_sources,
  'scenarios/library.cpp', 'scenarios/runner.cpp',
  dependencies: [validation_parts, launcher, threads, build_gpu ? cuda_runtime : []],
  install: true,
)

subdir('tune')
