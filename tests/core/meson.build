test('core', executable(
  'core_test', 'check_test.cpp', 'float16_test.cpp', 'recent_test.cpp', core_sources,
  include_directories: src_include, dependencies: [catch2, dependency('threads')],
  override_options: ['optimization=0'],
))
