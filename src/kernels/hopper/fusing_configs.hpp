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

// These are slow to compile. A network's layers are TN or NN, forward and backward, so the other two ops
// get only the first tile.
template <GemmConfig first, GemmConfig... others>
std::span<const KernelRow> rows_for_layers() {
  using enum Major;
  static const std::array rows{Hopper::row<with_majors(first, congruous, congruous)>(),
                               Hopper::row<with_majors(first, crosswise, congruous)>(),
                               Hopper::row<with_majors(first, congruous, crosswise)>(),
                               Hopper::row<with_majors(first, crosswise, crosswise)>(),
                               Hopper::row<with_majors(others, congruous, crosswise)>()...,
                               Hopper::row<with_majors(others, crosswise, crosswise)>()...};
  return rows;
}

template <DataType input>
std::span<const KernelRow> fusing_rows() {
  // clang-format off
  return rows_for_layers<
      //                   tile        stages
      fusing_config(input, {128, 128,  64}, 6),
      fusing_config(input, {128, 256,  64}, 4),
      fusing_config(input, {192, 128,  64}, 5),
      fusing_config(input, {128,  96,  64}, 7),
      fusing_config(input, {128,  64,  64}, 8),
      fusing_config(input, { 64,  64, 128}, 6)>();
  // clang-format on
}

}  // namespace tgblas
