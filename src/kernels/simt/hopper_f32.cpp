// Each tile has the ops for which it is the fastest on some shape.
#include "kernels/simt/configs.hpp"
#include "kernels/simt/line_warp.hpp"

namespace tgblas {

template <Major a, Major b, Shape tile, Shape warps, int stages, int blocks_per_sm>
constexpr KernelRow f32_row() {
  return SimtLines::row<with_majors(simt_lines_config(DataType::f32, tile, warps, stages, blocks_per_sm), a,
                                    b)>();
}

std::span<const KernelRow> simt_hopper_f32_rows() {
  using enum Major;
  // clang-format off
  static const std::array rows{
      //      A          B          tile                 warps     stages  blocks
      f32_row<congruous, crosswise, Shape{128, 128, 32}, Shape{2, 2, 1}, 3, 2>(),
      f32_row<crosswise, crosswise, Shape{128, 128, 32}, Shape{2, 2, 1}, 3, 2>(),
      f32_row<crosswise, congruous, Shape{128, 128, 32}, Shape{1, 4, 1}, 3, 2>(),
      f32_row<congruous, crosswise, Shape{128,  64, 32}, Shape{2, 2, 1}, 3, 3>(),
      f32_row<congruous, congruous, Shape{128,  64, 32}, Shape{2, 2, 1}, 3, 3>(),
      f32_row<crosswise, crosswise, Shape{128,  64, 32}, Shape{2, 2, 1}, 3, 3>(),
      f32_row<crosswise, congruous, Shape{128,  64, 32}, Shape{2, 2, 1}, 3, 3>(),
      f32_row<crosswise, crosswise, Shape{ 64,  64, 32}, Shape{1, 2, 2}, 4, 3>()};
  // clang-format on
  return rows;
}

}  // namespace tgblas
