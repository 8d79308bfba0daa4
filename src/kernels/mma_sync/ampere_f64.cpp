// f64 on tensor cores, which round every sum as IEEE 754 says.
#include "kernels/mma_sync/configs.hpp"

namespace tgblas {

std::span<const KernelRow> mma_sync_ampere_f64_rows() {
  constexpr MmaInstruction mma{80, DataType::f64, DataType::f64, {8, 8, 4}};
  // clang-format off
  return rows_for_all_ops<MmaSync,
      //                   tile            warps  stages  blocks
      mma_sync_config(mma, { 64,  64, 16}, {2, 2, 1}, 3, 2),
      mma_sync_config(mma, { 16,  16, 64}, {1, 1, 4}, 3, 3)>();
  // clang-format on
}

}  // namespace tgblas
