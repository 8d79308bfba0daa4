// TMA feeds the first row. The second takes what that cannot.
#include "kernels/mma_sync/complex_warp.hpp"
#include "kernels/mma_sync/hopper_rows.hpp"

namespace tgblas {

std::span<const KernelRow> mma_sync_hopper_c32_rows() {
  constexpr MmaInstruction mma{90, DataType::c32, DataType::c32, {16, 8, 8}};
  // clang-format off
  return rows_for_all_ops<DoubleMma<ComplexMmaWarp>,
      //                   tile          warps  stages  blocks
      mma_sync_config(mma, {32, 64, 32}, {2, 2, 1}, 3, 3, Takes::aligned_only),
      mma_sync_config(mma, {32, 64, 16}, {2, 2, 1}, 4, 3)>();
  // clang-format on
}

}  // namespace tgblas
