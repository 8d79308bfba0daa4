// The hopper family's rows, for either 16-bit type.
#pragma once

#include "kernels/common/unit.hpp"
#include "kernels/hopper/launch.hpp"

namespace tgblas {

constexpr GemmConfig hopper_config(DataType input, Shape tile, int consumers, int stages,
                                   int blocks_per_sm = 1) {
  return {.family = Family::hopper,
          .arch = 90,
          .input = input,
          .sum = DataType::f32,
          .instruction = {wgmma_rows, tile.n, 16},
          .tile = tile,
          .warps = {consumers, 1, 1},
          .stages = stages,
          .blocks_per_sm = blocks_per_sm,
          .needs_alignment = true};
}

template <DataType input>
std::span<const KernelRow> hopper_rows() {
  // clang-format off
  return rows_for_all_ops<Hopper,
      //                   tile     consumers  stages
      hopper_config(input, {128, 256, 64}, 2, 4),
      hopper_config(input, {256, 160, 64}, 2, 4),
      hopper_config(input, {256, 128, 64}, 2, 4),
      hopper_config(input, {192, 192, 64}, 3, 4),
      hopper_config(input, {192, 128, 64}, 3, 5),
      hopper_config(input, {192, 96, 64}, 3, 5),
      hopper_config(input, {128, 192, 64}, 2, 5),
      hopper_config(input, {128, 160, 64}, 2, 5),
      hopper_config(input, {128, 128, 64}, 2, 6),
      hopper_config(input, {128, 96, 64}, 2, 7),
      hopper_config(input, {128, 64, 64}, 2, 8),
      hopper_config(input, {64, 128, 64}, 1, 8),
      hopper_config(input, {64, 96, 128}, 1, 5),
      hopper_config(input, {64, 64, 128}, 1, 6),
      hopper_config(input, {64, 64, 64}, 1, 6, 2),
      hopper_config(input, {64, 32, 128}, 1, 4, 2),
      hopper_config(input, {64, 16, 128}, 1, 5, 2)>();
  // clang-format on
}

}  // namespace tgblas
