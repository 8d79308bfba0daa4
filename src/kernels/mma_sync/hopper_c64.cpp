// TMA feeds the first row. The second takes what that cannot.
#include "kernels/mma_sync/complex_warp.hpp"
#include "kernels/mma_sync/hopper_rows.hpp"

namespace tgblas {

std::span<const KernelRow> mma_sync_hopper_c64_rows() {
  constexpr MmaInstruction k16{90, DataType::c64, DataType::c64, {16, 8, 16}};
  constexpr MmaInstruction k8{90, DataType::c64, DataType::c64, {16, 8, 8}};
  // clang-format off
  return rows_for_all_ops<DoubleMma<ComplexMmaWarp>,
      //                   tile          warps  stages  blocks
      mma_sync_config(k16, {32, 64, 16}, {2, 2, 1}, 4, 2, Takes::aligned_only),
      mma_sync_config(k8,  {64, 32, 16}, {4, 1, 1}, 4, 2)>();
  // clang-format on
}

}  // namespace tgblas
