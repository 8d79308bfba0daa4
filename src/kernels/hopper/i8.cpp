#include "kernels/hopper/configs.hpp"

namespace tgblas {

std::span<const KernelRow> hopper_i8_rows() {
  constexpr DataType input = DataType::i8;
  // clang-format off
  return rows_with_a_crosswise_operand<
      //                   tile         stages
      hopper_config(input, {128, 256, 128}, 4),
      hopper_config(input, {128, 128, 128}, 6),
      hopper_config(input, { 64, 128, 128}, 8)>();
  // clang-format on
}

}  // namespace tgblas
