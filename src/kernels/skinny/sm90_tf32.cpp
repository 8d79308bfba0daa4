#include "kernels/skinny/lockstep_configs.hpp"

namespace tgblas {

std::span<const KernelRow> skinny_sm90_tf32_rows() {
  constexpr MmaInstruction mma{90, DataType::f32, DataType::f32, {16, 8, 8}};
  // clang-format off
  return skinny_rows<SkinnyMmaSync,
      //                 tile          warps  stages  blocks
      skinny_config(mma, {64, 16, 64}, {2, 1, 4}, 4, 2),
      skinny_config(mma, {32, 32, 64}, {1, 1, 4}, 5, 2)>();
  // clang-format on
}

}  // namespace tgblas
