#include "kernels/hopper/configs.hpp"

namespace tgblas {

std::span<const KernelRow> hopper_tf32_rows() {
  constexpr DataType input = DataType::f32;
  // clang-format off
  return rows_with_a_crosswise_operand<
      //                   tile         stages
      hopper_config(input, {128, 256, 32}, 4),
      hopper_config(input, {128, 192, 32}, 5),
      hopper_config(input, {128, 128, 32}, 6),
      hopper_config(input, { 64, 128, 64}, 4),
      hopper_config(input, { 64,  64, 64}, 6)>();
  // clang-format on
}

}  // namespace tgblas
