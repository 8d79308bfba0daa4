#include "kernels/simt/configs.hpp"
#include "kernels/simt/line_warp.hpp"

namespace tgblas {

std::span<const KernelRow> simt_hopper_f32_rows() {
  constexpr DataType f32 = DataType::f32;
  return rows_for_all_ops<SimtLines, simt_lines_config(f32, {128, 128, 32}, {2, 2, 1}, 3, 2),
                          simt_lines_config(f32, {128, 64, 32}, {2, 2, 2}, 4, 1)>();
}

}  // namespace tgblas
