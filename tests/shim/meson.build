# Each stub has a folder of its own, because both are called libcublas. As in the real one, every
# symbol carries the soname as its version.
stub_source = files('programs/stub_cublas.cpp')
stub_lt_source = files('programs/stub_cublas_lt.cpp')
plugin_source = files('programs/plugin.cpp')
stub_options = {'dependencies': cuda_headers, 'link_args': '-Wl,--default-symver'}
subdir('stub12')
subdir('stub13')

# Unoptimised, these compile in half the time, and the simulator does the work.
abi_test_options = {
  'include_directories': [shim_include, public_include, src_include],
  'dependencies': [catch2, cuda_headers, dl, threads],
  'override_options': ['optimization=0'],
  'link_with': [
    static_library(
      'abi_test_support', 'lt_support.cpp', 'random_gemm.cpp', 'random_matrices.cpp', 'support.cpp',
      include_directories: [public_include, src_include], dependencies: [catch2, cuda_headers],
      cpp_args: any_int_as_enum,
    ),
    tgblas_sim_library,
  ],
}
default_settings = {
  'TGBLAS_MODE': '', 'TGBLAS_KERNEL': '', 'TGBLAS_SCRATCH_MIB': '', 'NVIDIA_TF32_OVERRIDE': '',
  'TGBLAS_SIM_ARCH': '90',
  # Ahead of any folder of the user's that holds the real cuBLAS.
  'LD_LIBRARY_PATH': meson.current_build_dir() / 'stub12' + ':' + meson.current_build_dir() / 'stub13',
}

abi_test = executable(
  'abi_test', 'copy_test.cpp', 'gemv_test.cpp', 'grouped_test.cpp', 'own_handle_test.cpp', 'property_test.cpp',
  'recorded_answers_test.cpp', 'recorded_call.cpp', 'trsm_test.cpp', 'typed_routines_test.cpp',
  'lt_epilogue_test.cpp', 'lt_objects_test.cpp', 'lt_orders_test.cpp',
  cpp_args: [
    '-DRECORDED_ANSWERS="@0@"'.format(meson.project_source_root() / 'tests/data/cublas-13.1-answers.tsv'),
    any_int_as_enum,
  ],
  kwargs: abi_test_options,
)
test('abi', abi_test, args: '~[every_chip]', env: default_settings, suite: 'shim', timeout: 120)
foreach arch : ['70', '75', '80', '86', '90']
  test(
    'abi_sm' + arch, abi_test, args: ['[every_chip]', '--rng-seed', arch],
    env: default_settings + {'TGBLAS_SIM_ARCH': arch}, suite: 'shim', timeout: 120,
  )
endforeach

forwarding_test = executable(
  'forwarding_test', 'forwarding_test.cpp', 'count_allocations.cpp',
  cpp_args: ['-DPLUGIN_12="@0@"'.format(plugin_12.full_path()), '-DPLUGIN_13="@0@"'.format(plugin_13.full_path())],
  export_dynamic: true,
  kwargs: abi_test_options,
)
test('forwarding', forwarding_test, depends: [plugin_12, plugin_13], env: default_settings, suite: 'shim')

lt_forwarding_test = executable(
  'lt_forwarding_test', 'lt_forwarding_test.cpp', 'count_allocations.cpp',
  cpp_args: [
    '-DPLUGIN_12="@0@"'.format(plugin_12.full_path()), '-DPLUGIN_13="@0@"'.format(plugin_13.full_path()),
    '-DSTUB_LT_13="@0@"'.format(stub_lt_13.full_path()), any_int_as_enum,
  ],
  export_dynamic: true,
  kwargs: abi_test_options,
)
test('lt forwarding', lt_forwarding_test, depends: [plugin_12, plugin_13], env: default_settings, suite: 'shim')

# One client, linked in each of the ways that a user may choose.
client_links = {
  'cublas': [[stub_13], []],
  'ahead': [[tgblas_sim_library, stub_13], []],
  'relinked': [[tgblas_sim_library], ['-DGEMM_ONLY']],
}
if build_gpu
  client_links += {'relinked_gpu': [[tgblas_library], ['-DGEMM_ONLY']]}
endif
clients = []
foreach name, link : client_links
  clients += executable(
    'client_' + name, 'programs/client.cpp',
    link_with: link[0], cpp_args: link[1], dependencies: [cuda_headers, dl, threads],
    override_options: ['optimization=0'],
  )
endforeach

# The stub's definitions keep the simulator's driver out of the link.
over_stub_driver = shared_library(
  'tgblas_stub_driver', 'programs/stub_driver.cpp', 'programs/stub_scratch_driver.cpp', '../../shim/machine_sim.cpp',
  include_directories: shim_include, link_whole: shim, link_args: shim_link_args, link_depends: export_map,
  dependencies: [sim_backend, dl],
)

call_path_test = executable(
  'call_path_test', 'call_path_test.cpp', 'count_allocations.cpp',
  cpp_args: '-DSTUB_13="@0@"'.format(stub_13.full_path()),
  include_directories: public_include, dependencies: [catch2, cuda_headers, dl, threads],
  link_with: over_stub_driver, export_dynamic: true,
)
test('call path', call_path_test, depends: stub_13, env: default_settings + {'STUB_DRIVER': 'idle'}, suite: 'shim')

process_tests = {'processes': [clients, over_stub_driver], 'linking': [tgblas_sim_library, stub_13]}
if build_gpu
  process_tests += {'gpu_library': [clients, tgblas_command]}
endif
foreach name, needed : process_tests
  test(
    name, python, args: ['-B', '-m', 'unittest', 'test_' + name], workdir: meson.current_source_dir(),
    env: default_settings + {
      'BUILD': meson.project_build_root(),
      'CXX': cpp.cmd_array()[-1],
      'MESON': find_program('meson').full_path(),
      'SANITIZE': sanitized ? '-fsanitize=' + get_option('b_sanitize') : '',
      'VERSION': meson.project_version(),
    },
    depends: needed, suite: 'shim', timeout: 60,
  )
endforeach
