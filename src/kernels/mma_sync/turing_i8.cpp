// int8, with crosswise lines of 64 and of 32 bytes.
#include "kernels/mma_sync/configs.hpp"

namespace tgblas {

std::span<const KernelRow> mma_sync_turing_i8_rows() {
  constexpr MmaInstruction mma{75, DataType::i8, DataType::i32, {8, 8, 16}};
  // clang-format off
  return rows_for_all_ops<MmaSync,
      //                   tile            warps  stages  blocks
      mma_sync_config(mma, {128, 128, 64}, {4, 2, 1}, 2, 1),
      mma_sync_config(mma, { 64,  64, 32}, {2, 2, 1}, 2, 2)>();
  // clang-format on
}

}  // namespace tgblas
