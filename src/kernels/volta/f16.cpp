// Eight warps share the large tile. Four would load fewer fragments, but need all 255 registers, and
// spill on the chips where the instruction is a routine.
#include "kernels/volta/configs.hpp"

namespace tgblas {

std::span<const KernelRow> volta_f16_rows() {
  // clang-format off
  return rows_for_all_ops<Volta,
      //                          tile            warps      blocks
      volta_config(DataType::f32, {128, 128, 32}, {4, 2, 1}, 1),
      volta_config(DataType::f32, { 64,  64, 32}, {2, 2, 1}, 2)>();
  // clang-format on
}

}  // namespace tgblas
