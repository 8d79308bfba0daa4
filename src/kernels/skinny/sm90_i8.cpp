#include "kernels/skinny/lockstep_configs.hpp"

namespace tgblas {

std::span<const KernelRow> skinny_sm90_i8_rows() {
  constexpr MmaInstruction mma{90, DataType::i8, DataType::i32, {16, 8, 32}};
  return skinny_rows<SkinnyMmaSync, skinny_config(mma, {64, 32, 128}, {4, 1, 2}, 7, 2)>();
}

}  // namespace tgblas
