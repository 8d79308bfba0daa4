#include "kernels/simt/configs.hpp"
#include "kernels/simt/line_warp.hpp"

namespace tgblas {

std::span<const KernelRow> simt_hopper_c32_rows() {
  constexpr DataType c32 = DataType::c32;
  return rows_for_all_ops<SimtLines, simt_lines_config(c32, {64, 64, 16}, {2, 2, 1}, 4, 3)>();
}

}  // namespace tgblas
