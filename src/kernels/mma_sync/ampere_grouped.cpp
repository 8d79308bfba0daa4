// Grouped calls. Their problems differ in size, so one middling tile serves each type.
#include "kernels/mma_sync/configs.hpp"

namespace tgblas {

std::span<const KernelRow> mma_sync_ampere_grouped_rows() {
  using enum DataType;
  // clang-format off
  return rows_for_all_ops<MmaSync,
      for_groups(mma_sync_config({80,  f16, f32, {16, 8, 16}}, {64, 64, 32}, {2, 2, 1}, 4, 2)),
      for_groups(mma_sync_config({80, bf16, f32, {16, 8, 16}}, {64, 64, 32}, {2, 2, 1}, 4, 2)),
      for_groups(mma_sync_config({80,  f32, f32, {16, 8,  8}}, {64, 64, 32}, {2, 2, 1}, 3, 2)),
      for_groups(mma_sync_config({80,  f64, f64, { 8, 8,  4}}, {64, 64, 16}, {2, 2, 1}, 3, 2))>();
  // clang-format on
}

}  // namespace tgblas
