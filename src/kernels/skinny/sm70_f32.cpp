// Without cp.async, the next tile waits in registers.
#include "kernels/skinny/lockstep_configs.hpp"

namespace tgblas {

std::span<const KernelRow> skinny_sm70_f32_rows() {
  constexpr MmaInstruction mma = multiply_add_of(70, DataType::f32);
  return skinny_rows<SkinnySimt, skinny_config(mma, {64, 16, 32}, {1, 1, 4}, 2, 2)>();
}

}  // namespace tgblas
