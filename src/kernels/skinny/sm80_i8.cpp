#include "kernels/skinny/lockstep_configs.hpp"

namespace tgblas {

std::span<const KernelRow> skinny_sm80_i8_rows() {
  constexpr MmaInstruction mma{80, DataType::i8, DataType::i32, {16, 8, 32}};
  return skinny_rows<SkinnyMmaSync, skinny_config(mma, {32, 32, 128}, {1, 1, 4}, 6, 2)>();
}

}  // namespace tgblas
