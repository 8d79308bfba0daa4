# Defines sim_isa. g++ remarks on an old ABI change wherever a kernel's parameter holds a tensor map.
sim_isa_arguments = cpp.get_supported_arguments('-Wno-psabi')

sim_isa = declare_dependency(
  include_directories: [src_include, include_directories('.')],
  compile_args: sim_isa_arguments,
  link_with: static_library(
    'sim_isa',
    'cluster.cpp',
    'control.cpp',
    'convert.cpp',
    'cp_async.cpp',
    'driver.cpp',
    'kernel.cpp',
    'matrix_move.cpp',
    'mbarrier.cpp',
    'memory.cpp',
    'mma.cpp',
    'thread.cpp',
    'tma.cpp',
    'wgmma.cpp',
    'machine/banks.cpp',
    'machine/barrier.cpp',
    'machine/fiber.cpp',
    'machine/global_memory.cpp',
    'machine/lifetime.cpp',
    'machine/scheduler.cpp',
    'machine/shared_memory.cpp',
    'machine/tensor_map.cpp',
    'machine/violation.cpp',
    include_directories: src_include,
    cpp_args: sim_isa_arguments,
    dependencies: [boost_context, threads],
    # The tests spend most of their time here, so it is optimised in every kind of build.
    override_options: ['optimization=3'],
    pic: true,
    gnu_symbol_visibility: 'hidden',
  ),
)
