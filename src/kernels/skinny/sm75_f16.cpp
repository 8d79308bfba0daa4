// Without cp.async, the next tile waits in registers.
#include "kernels/skinny/lockstep_configs.hpp"

namespace tgblas {

std::span<const KernelRow> skinny_sm75_f16_rows() {
  constexpr MmaInstruction mma{75, DataType::f16, DataType::f32, {16, 8, 8}};
  return skinny_rows<SkinnyMmaSync, skinny_config(mma, {32, 16, 128}, {1, 1, 4}, 2, 2)>();
}

}  // namespace tgblas
