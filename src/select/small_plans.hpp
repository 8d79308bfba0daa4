// Which problems the `small` rows take, their schedules, and how long those last.
#pragma once

#include "select/candidates.hpp"

namespace tgblas {

// In cycles.
struct SmallCosts {
  float launch = 2240;
  float cluster_launch = 493;
  float pointers = 1600;
  float per_element = 0.124;  // of a stage
  float per_sum = 0.236;
  float per_block = 134;
  float latency = 682;  // of each later stage, and each later wave
};

// Whether the problem is brief enough to be worth asking these rows about.
bool small_has_chance(const Problem& problem, int sm_count);

void add_small_schedules(Schedules& schedules, const KernelRow& kernel, const Problem& problem,
                         const DeviceFacts& device, int sm_count);

double small_cycles(const GemmConfig& config, const Schedule& schedule, const Problem& problem, int sm_count,
                    const SmallCosts& costs);

}  // namespace tgblas
