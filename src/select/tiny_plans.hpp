#pragma once

#include <algorithm>

#include "select/candidates.hpp"

namespace tgblas {

// A quick test for the search. A packed row's tile has no chance if the smallest one would cover that side,
// and the other side in four.
constexpr bool tiny_has_chance(const GemmConfig& config, const Problem& problem) {
  constexpr int smallest = 16;
  if (!is_packed(config) || std::max(problem.m, problem.n) > 4 * smallest) return true;
  return (config.tile.m <= smallest || problem.m > smallest) &&
         (config.tile.n <= smallest || problem.n > smallest);
}

bool tiny_accepts(const KernelRow& kernel, const Problem& problem);

void add_tiny_schedules(Schedules& schedules, const KernelRow& kernel, const Problem& problem,
                        const DeviceFacts& device, int sm_count);

}  // namespace tgblas
