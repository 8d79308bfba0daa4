#include "kernels/skinny/lockstep_configs.hpp"

namespace tgblas {

std::span<const KernelRow> skinny_sm80_f64_rows() {
  constexpr MmaInstruction mma{80, DataType::f64, DataType::f64, {8, 8, 4}};
  return skinny_rows<SkinnyMmaSync, skinny_config(mma, {32, 16, 32}, {1, 1, 4}, 4, 2)>();
}

}  // namespace tgblas
