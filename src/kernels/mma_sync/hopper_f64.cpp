// TMA feeds the first row, which has the faster loop. With a short K, the second one's three blocks hide each
// other's epilogues better.
#include "kernels/mma_sync/double_warp.hpp"
#include "kernels/mma_sync/hopper_rows.hpp"

namespace tgblas {

std::span<const KernelRow> mma_sync_hopper_f64_rows() {
  constexpr MmaInstruction k16{90, DataType::f64, DataType::f64, {16, 8, 16}};
  constexpr MmaInstruction k8{90, DataType::f64, DataType::f64, {16, 8, 8}};
  // clang-format off
  return rows_for_all_ops<DoubleMma<DoubleMmaWarp>,
      //                   tile          warps  stages  blocks
      mma_sync_config(k16, {64, 64, 32}, {2, 2, 1}, 3, 2, Takes::aligned_only),
      mma_sync_config(k8,  {64, 64, 16}, {2, 2, 1}, 4, 3, Takes::aligned_only)>();
  // clang-format on
}

}  // namespace tgblas
