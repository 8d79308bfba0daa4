// What the volta family's rows have in common.
#pragma once

#include "kernels/common/unit.hpp"
#include "kernels/volta/warp.hpp"

namespace tgblas {

// Volta has no cp.async, so the next tile waits in registers, and two stages are enough.
constexpr GemmConfig volta_config(DataType sum, Shape tile, Shape warps, int blocks_per_sm) {
  return {.family = Family::volta,
          .arch = 70,
          .input = DataType::f16,
          .sum = sum,
          .instruction = {8, 8, 4},
          .tile = tile,
          .warps = warps,
          .stages = 2,
          .blocks_per_sm = blocks_per_sm};
}

}  // namespace tgblas
