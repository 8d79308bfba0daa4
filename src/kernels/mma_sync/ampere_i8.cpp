// int8, with crosswise lines of 128 and of 64 bytes.
#include "kernels/mma_sync/configs.hpp"

namespace tgblas {

std::span<const KernelRow> mma_sync_ampere_i8_rows() {
  constexpr MmaInstruction mma{80, DataType::i8, DataType::i32, {16, 8, 32}};
  // clang-format off
  return rows_for_all_ops<MmaSync,
      //                   tile            warps  stages  blocks
      mma_sync_config(mma, {128, 128, 128}, {2, 2, 1}, 3, 2, Takes::aligned_only),
      mma_sync_config(mma, { 64,  64,  64}, {2, 2, 1}, 4, 2)>();
  // clang-format on
}

}  // namespace tgblas
