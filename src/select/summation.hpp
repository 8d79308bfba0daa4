// Batch invariance. Rows that add the same products in the same order give the same bits, whatever their
// tiles. So a problem is held to one order, which is picked from its types and its k alone.
#pragma once

#include <tuple>

#include "kernels/row.hpp"

namespace tgblas {

// All that decides how a row adds along K, if it is not split.
struct Summation {
  Family family{};
  DataType sum{};
  int instruction_k = 0;
  int tile_k = 0;  // in the lockstep loop, whose last tile goes first
  int k_slices = 0;
  bool in_pieces = false;  // see kernels/common/drift.hpp

  constexpr bool operator==(const Summation&) const = default;
};

constexpr Summation summation_of(const KernelRow& kernel, const Problem& problem) {
  const GemmConfig& config = kernel.config;
  const bool is_hopper = config.family == Family::hopper;
  return {.family = config.family,
          .sum = config.sum,
          .instruction_k = config.instruction.k,
          .tile_k = is_hopper ? 0 : config.tile.k,
          .k_slices = config.warps.k,
          .in_pieces = kernel.bounds_drift && (!is_hopper || drift_would_show(problem))};
}

// A row can set the order only if it takes any n, batch and alignment. Of those, the one that is best for
// a large C does.
constexpr bool can_set_summation(const GemmConfig& config) {
  return !config.needs_alignment && config.warps.k == 1;
}

constexpr auto merit_for_summation(const KernelRow& kernel, const Problem& problem) {
  const GemmConfig& config = kernel.config;
  const bool is_accurate = !sums_drift(config) || kernel.bounds_drift || !drift_would_show(problem);
  return std::tuple{is_accurate, config.family == Family::hopper, uses_tensor_cores(config),
                    config.tile.m * config.tile.n};
}

}  // namespace tgblas
