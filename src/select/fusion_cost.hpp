// What an elaborate fusion adds to the time of a hopper row's tile, in cycles.
#pragma once

#include "kernels/row.hpp"

namespace tgblas {

struct FusionCost {
  float cycles = 0;
  float shown = 1;  // The rest hides behind the next tile, if there is one.
};

// For each element of C, on a fusing row. Zero if it is not elaborate.
constexpr float elaborate_cycles(const Problem& problem) {
  const Fusion& fusion = problem.fusion;
  if (!fusion.is_elaborate() && problem.output != DataType::i8) return 0;
  if (fusion.activation == Activation::gelu_backward) return 0.16F;
  return (fusion.activation == Activation::gelu ? 0.11F : 0.07F) + (fusion.aux.data != nullptr ? 0.04F : 0);
}

constexpr FusionCost fusion_cost(const GemmConfig& config, float cycles_per_element) {
  constexpr float by_patches = 5;  // times as long
  const float cycles = cycles_per_element * static_cast<float>(config.tile.m * config.tile.n);
  if (config.form != Form::fusing) return {cycles * by_patches, 1};
  // A lone consumer has no other to fill its pauses.
  return {config.warps.m == 1 ? 1.5F * cycles : cycles, config.tile.n <= 128 ? 0.4F : 1};
}

}  // namespace tgblas
