stubs = {}
foreach name, variable : {'tgblas': 'STUB_FAULT', 'cublas': 'STUB_CUBLAS_FAULT'}
  stubs += {
    name: shared_module(
      'stub_' + name, 'stub_blas.cpp', 'stub_lt.cpp',
      cpp_args: '-DFAULT_VARIABLE="@0@"'.format(variable),
      include_directories: validation_include, dependencies: cuda_headers,
    ),
  }
endforeach

validation_tests = executable(
  'validation_tests', 'test_bench.cpp', 'test_case_file.cpp', 'test_command.cpp', 'test_host_figures.cpp',
  'test_judge.cpp', 'test_random_cases.cpp', 'test_replay.cpp', 'fuzz_case_file.cpp',
  cpp_args: [
    '-DSTUB_TGBLAS="@0@"'.format(stubs['tgblas'].full_path()),
    '-DSTUB_CUBLAS="@0@"'.format(stubs['cublas'].full_path()),
    '-DCASE_FILES="@0@"'.format(meson.current_source_dir() / 'case_files'),
    '-DTGBLAS_COMMAND="@0@"'.format(tgblas_command.full_path()),
  ],
  dependencies: [catch2, validation_parts],
)
foreach tag : ['bench', 'case_file', 'command', 'judge']
  test(
    'validation ' + tag, validation_tests, args: '[@0@]'.format(tag),
    depends: [stubs['tgblas'], stubs['cublas'], tgblas_command], timeout: 300,
  )
endforeach

# Sanitized, each takes minutes, and the kernels' own tests run the rows of the chips between.
foreach arch : sanitized ? ['70', '90'] : ['70', '75', '80', '86', '90']
  test(
    'tgblas validate on sm_' + arch, tgblas_command, args: ['validate', '--simulator'],
    env: {'TGBLAS_SIM_ARCH': arch}, depends: tgblas_sim_library, timeout: 900,
  )
endforeach
test(
  'tgblas validate --soak', tgblas_command, args: ['validate', '--simulator', '--soak', '1000'],
  depends: tgblas_sim_library, timeout: 900,
)
