// What an elaborate fusion adds to the time of a hopper row's tile, in cycles.
#pragma once

#include "kernels/row.hpp"

namespace tgblas {

// For each element of C, on a fusing row. Zero if it is not elaborate.
constexpr float elaborate_cycles(const Problem& problem) {
  const Fusion& fusion = problem.fusion;
  if (!fusion.is_elaborate() && problem.output != DataType::i8) return 0;
  if (fusion.activation == Activation::gelu_backward) return 0.11F;
  if (fusion.activation != Activation::gelu) return 0.06F;
  return fusion.aux.data != nullptr ? 0.1F : 0.07F;
}

constexpr float fusion_cycles(const GemmConfig& config, float cycles_per_element) {
  constexpr float by_patches = 7;  // times as long
  const float cycles = cycles_per_element * static_cast<float>(config.tile.m * config.tile.n);
  if (config.form != Form::fusing) return cycles * by_patches;
  // A lone consumer has no other to fill its pauses.
  return config.warps.m == 1 ? 1.5F * cycles : cycles;
}

}  // namespace tgblas
