// Grouped calls, for every type that cuBLAS takes in them.
#include "kernels/simt/configs.hpp"

namespace tgblas {

std::span<const KernelRow> simt_grouped_rows() {
  using enum DataType;
  // clang-format off
  return rows_for_all_ops<Simt,
      for_groups(simt_config( f16, f32, {64, 64, 16}, {2, 2, 1}, 2)),
      for_groups(simt_config(bf16, f32, {64, 64, 16}, {2, 2, 1}, 2)),
      for_groups(simt_config( f32, f32, {64, 64, 16}, {2, 2, 1}, 2)),
      for_groups(simt_config( f64, f64, {64, 64,  8}, {2, 2, 1}, 2))>();
  // clang-format on
}

}  // namespace tgblas
