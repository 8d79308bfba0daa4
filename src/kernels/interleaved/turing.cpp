#include "kernels/interleaved/rows.hpp"
#include "kernels/mma_sync/configs.hpp"

namespace tgblas {

std::span<const KernelRow> interleaved_turing_rows() {
  constexpr MmaInstruction mma{75, DataType::i8, DataType::i32, {8, 8, 16}};
  return interleaved_rows<MmaSync, mma_sync_config(mma, {128, 128, 64}, {4, 2, 1}, 2, 1)>();
}

}  // namespace tgblas
