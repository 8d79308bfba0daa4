#include "kernels/skinny/lockstep_configs.hpp"

namespace tgblas {

std::span<const KernelRow> skinny_sm90_f32_rows() {
  constexpr MmaInstruction mma = multiply_add_of(90, DataType::f32);
  // clang-format off
  return skinny_rows<SkinnySimt,
      //                 tile          warps  stages  blocks
      skinny_config(mma, {64,  8, 64}, {1, 1, 4}, 4, 3),
      skinny_config(mma, {64, 16, 64}, {1, 1, 4}, 4, 2),
      skinny_config(mma, {32, 32, 64}, {1, 1, 4}, 4, 3)>();
  // clang-format on
}

}  // namespace tgblas
