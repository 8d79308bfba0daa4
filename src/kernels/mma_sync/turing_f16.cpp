// Turing has no cp.async, so the next tile waits in registers, and two stages are enough.
#include "kernels/mma_sync/configs.hpp"

namespace tgblas {

std::span<const KernelRow> mma_sync_turing_f16_rows() {
  constexpr MmaInstruction mma{75, DataType::f16, DataType::f32, {16, 8, 8}};
  // clang-format off
  return rows_for_all_ops<MmaSync,
      //                   tile            warps  stages  blocks
      mma_sync_config(mma, {128, 128, 32}, {4, 2, 1}, 2, 1),
      mma_sync_config(mma, { 32,  32, 64}, {1, 1, 4}, 2, 2)>();
  // clang-format on
}

}  // namespace tgblas
