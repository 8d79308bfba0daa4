// The hopper rows for elaborate fusions, for either 16-bit type.
#pragma once

#include "kernels/common/unit.hpp"
#include "kernels/hopper/launch.hpp"

namespace tgblas {

constexpr GemmConfig fusing_config(DataType input, Shape tile, int stages) {
  GemmConfig config = hopper_config(input, tile, stages);
  config.form = Form::fusing;
  return config;
}

template <DataType input>
std::span<const KernelRow> fusing_rows() {
  // clang-format off
  return rows_for_all_ops<Hopper,
      //                   tile        stages
      fusing_config(input, {128, 256,  64}, 4),
      fusing_config(input, {128, 192,  64}, 5),
      fusing_config(input, {128, 128,  64}, 6),
      fusing_config(input, {128,  64,  64}, 8),
      fusing_config(input, { 64,  64, 128}, 6)>();
  // clang-format on
}

}  // namespace tgblas
