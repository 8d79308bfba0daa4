#include "kernels/interleaved/rows.hpp"
#include "kernels/mma_sync/configs.hpp"

namespace tgblas {

std::span<const KernelRow> interleaved_ampere_rows() {
  constexpr MmaInstruction mma{80, DataType::i8, DataType::i32, {16, 8, 32}};
  return interleaved_rows<MmaSync, mma_sync_config(mma, {128, 128, 64}, {2, 2, 1}, 4, 2)>();
}

}  // namespace tgblas
