// Which problems the `small` rows take, their schedules, and how long those last.
#pragma once

#include "select/candidates.hpp"

namespace tgblas {

// In cycles.
struct SmallCosts {
  float launch = 2310;
  float cluster_launch = 495;
  float per_sm = 3.42;  // that gets a block
  float pointers = 1330;
  float per_element = 0.117;  // of a stage
  float per_sum = 0.221;
  float per_block = 91.2;
  float latency = 671;  // of each later stage, and each later wave
};

// Whether the problem is brief enough to be worth asking these rows about.
bool small_has_chance(const Problem& problem, int sm_count);

void add_small_schedules(Schedules& schedules, const KernelRow& kernel, const Problem& problem,
                         const DeviceFacts& device, int sm_count);

double small_cycles(const GemmConfig& config, const Schedule& schedule, const Problem& problem, int sm_count,
                    const SmallCosts& costs);

}  // namespace tgblas
