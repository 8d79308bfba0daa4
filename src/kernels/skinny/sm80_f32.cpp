#include "kernels/skinny/lockstep_configs.hpp"

namespace tgblas {

std::span<const KernelRow> skinny_sm80_f32_rows() {
  constexpr MmaInstruction mma = multiply_add_of(80, DataType::f32);
  return skinny_rows<SkinnySimt, skinny_config(mma, {32, 16, 64}, {1, 1, 4}, 4, 2)>();
}

}  // namespace tgblas
