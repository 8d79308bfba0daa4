// Which problems the `direct` rows take, their schedule, and how long it lasts.
#pragma once

#include "select/candidates.hpp"

namespace tgblas {

// In cycles. Those from `per_warp` on are an SM's, for one warp or one of its instructions.
struct DirectCosts {
  float launch = 2000;
  float pointers = 700;
  float per_wave = 1200;
  float dram_bytes_per_cycle = 2400;
  float write = 1;            // a byte of C, against a byte read
  float shifted_write = 1.2;  // times that, if C's columns are off the sectors
  float per_warp = 30;
  float vector_load = 8;
  float congruous_load = 2;
  float crosswise_load = 3;
  float per_chunk = 10;
  float cut_chunk = 10;  // more, in a tile at the top or the bottom
  float alone = 3;       // times all these for a warp that nothing hides
};

bool direct_accepts(const GemmConfig& config, const Problem& problem);

void add_direct_schedule(Schedules& schedules, const KernelRow& kernel, const Problem& problem,
                         const DeviceFacts& device, int sm_count);

double direct_cycles(const GemmConfig& config, const Schedule& schedule, const Problem& problem, int sm_count,
                     const DirectCosts& costs);

}  // namespace tgblas
