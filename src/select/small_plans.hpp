// Which problems the `small` rows take, their schedules, and how long those last.
#pragma once

#include "select/candidates.hpp"

namespace tgblas {

// In cycles.
struct SmallCosts {
  float launch = 2840;
  float cluster_launch = 464;
  float per_sm = 1.23;  // that gets a block
  float pointers = 1270;
  float per_element = 0.0794;  // of a stage
  float per_load = 0.0124;     // more, for one that lies inside its operand
  float per_sum = 0.157;
  float cut_sum = 0.0557;  // more, if C's columns are no whole vectors
  float latency = 605;     // of each later stage
  float per_wave = 1940;   // and of each later wave
  float pointers_in_wave = 451;
  float dram_bytes_per_cycle = 9400;  // as far as DRAM's time shows beside the rest
  float write = 4.26;                 // a byte of C, against a byte read
};

// Whether the problem is brief enough to be worth asking these rows about.
bool small_has_chance(const Problem& problem, int sm_count);

void add_small_schedules(Schedules& schedules, const KernelRow& kernel, const Problem& problem,
                         const DeviceFacts& device, int sm_count);

double small_cycles(const GemmConfig& config, const Schedule& schedule, const Problem& problem,
                    const DeviceFacts& device, int sm_count, const SmallCosts& costs);

}  // namespace tgblas
