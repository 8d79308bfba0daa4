layout_tests = executable(
  'layout_tests', 'test_maps.cpp', 'test_operand_layouts.cpp', include_directories: [src_include, '..'],
  dependencies: catch2, override_options: ['optimization=0'],
)
test('layout', layout_tests, timeout: 300)

# To bring the picture up to date: build/tests/layout/draw_layouts > docs/layouts.svg
layouts_picture = custom_target(
  'layouts_picture', output: 'layouts.svg', capture: true, build_by_default: true,
  command: executable('draw_layouts', 'draw_layouts.cpp', include_directories: src_include),
)
test('layouts_picture', find_program('diff'), args: [files('../../docs/layouts.svg'), layouts_picture])
