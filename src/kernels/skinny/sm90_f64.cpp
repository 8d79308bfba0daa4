#include "kernels/skinny/lockstep_configs.hpp"

namespace tgblas {

std::span<const KernelRow> skinny_sm90_f64_rows() {
  constexpr MmaInstruction mma{90, DataType::f64, DataType::f64, {16, 8, 4}};
  // clang-format off
  return skinny_rows<SkinnyMmaSync,
      //                 tile          warps  stages  blocks
      skinny_config(mma, {16, 16, 64}, {1, 1, 4}, 5, 2),
      skinny_config(mma, {32, 32, 32}, {2, 1, 4}, 5, 2),
      skinny_config(mma, {64, 32, 32}, {4, 1, 2}, 3, 2),
      skinny_config(mma, {64, 16, 32}, {2, 1, 4}, 4, 2)>();
  // clang-format on
}

}  // namespace tgblas
