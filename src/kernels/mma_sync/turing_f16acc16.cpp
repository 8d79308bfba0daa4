// Half sums, for COMPUTE_16F. GeForce cards multiply these twice as fast.
#include "kernels/mma_sync/configs.hpp"

namespace tgblas {

std::span<const KernelRow> mma_sync_turing_f16acc16_rows() {
  constexpr MmaInstruction mma{75, DataType::f16, DataType::f16, {16, 8, 8}};
  // clang-format off
  return rows_for_all_ops<MmaSync,
      //                   tile            warps  stages  blocks
      mma_sync_config(mma, {128, 128, 32}, {2, 2, 1}, 2, 2)>();
  // clang-format on
}

}  // namespace tgblas
