#include "kernels/skinny/lockstep_configs.hpp"

namespace tgblas {

std::span<const KernelRow> skinny_sm90_c32_rows() {
  constexpr MmaInstruction mma = multiply_add_of(90, DataType::c32);
  return skinny_rows<SkinnySimt, skinny_config(mma, {32, 8, 32}, {1, 1, 4}, 6, 3)>();
}

}  // namespace tgblas
