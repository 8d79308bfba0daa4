// What the simt family's rows have in common.
#pragma once

#include "kernels/common/unit.hpp"
#include "kernels/simt/warp.hpp"

namespace tgblas {

// Tiles pass through registers on every chip, because cp.async can neither widen nor transpose them.
constexpr GemmConfig simt_config(DataType input, DataType sum, Shape tile, Shape warps, int blocks_per_sm) {
  return {.family = Family::simt,
          .arch = 70,
          .input = input,
          .sum = sum,
          .instruction = {1, 1, 1},
          .tile = tile,
          .warps = warps,
          .stages = 2,
          .blocks_per_sm = blocks_per_sm};
}

// For sm_90, and operands that TMA can address.
constexpr GemmConfig simt_lines_config(DataType type, Shape tile, Shape warps, int stages,
                                       int blocks_per_sm) {
  GemmConfig config = simt_config(type, type, tile, warps, blocks_per_sm);
  config.arch = 90;
  config.stages = stages;
  config.needs_alignment = true;
  return config;
}

// For types that usually go to tensor cores. One modest tile serves the calls that cannot.
template <DataType input, DataType sum>
std::span<const KernelRow> last_resort_rows() {
  constexpr Shape tile{64, 64, 64 / size_of(sum)};
  return rows_for_all_ops<Simt, simt_config(input, sum, tile, {2, 2, 1}, sum == DataType::f64 ? 2 : 3)>();
}

}  // namespace tgblas
