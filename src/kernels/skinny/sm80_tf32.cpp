#include "kernels/skinny/lockstep_configs.hpp"

namespace tgblas {

std::span<const KernelRow> skinny_sm80_tf32_rows() {
  constexpr MmaInstruction mma{80, DataType::f32, DataType::f32, {16, 8, 8}};
  return skinny_rows<SkinnyMmaSync, skinny_config(mma, {32, 16, 64}, {1, 1, 4}, 4, 2)>();
}

}  // namespace tgblas
