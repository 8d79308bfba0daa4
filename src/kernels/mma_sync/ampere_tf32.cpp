// f32 operands, rounded to tf32 on their way to the tensor cores.
#include "kernels/mma_sync/configs.hpp"

namespace tgblas {

std::span<const KernelRow> mma_sync_ampere_tf32_rows() {
  constexpr MmaInstruction mma{80, DataType::f32, DataType::f32, {16, 8, 8}};
  // clang-format off
  return rows_for_all_ops<MmaSync,
      //                   tile            warps  stages  blocks
      mma_sync_config(mma, {128, 128, 32}, {2, 2, 1}, 3, 2, Takes::aligned_only),
      mma_sync_config(mma, { 64,  64, 32}, {2, 2, 1}, 3, 2)>();
  // clang-format on
}

}  // namespace tgblas
