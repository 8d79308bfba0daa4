// Which problems the `small` rows take, their schedules, and how long those last.
#pragma once

#include "select/candidates.hpp"

namespace tgblas {

// In cycles.
struct SmallCosts {
  float launch = 2220;
  float cluster_launch = 576;
  float pointers = 1390;
  float per_element = 0.152;  // of a stage
  float per_sum = 0.223;
  float per_block = 86.1;
  float latency = 630;  // of each later stage, and each later wave
};

// Whether the problem is brief enough to be worth asking these rows about.
bool small_has_chance(const Problem& problem, int sm_count);

void add_small_schedules(Schedules& schedules, const KernelRow& kernel, const Problem& problem,
                         const DeviceFacts& device, int sm_count);

double small_cycles(const GemmConfig& config, const Schedule& schedule, const Problem& problem, int sm_count,
                    const SmallCosts& costs);

}  // namespace tgblas
