// Which problems the `direct` rows take, their schedule, and how long it lasts.
#pragma once

#include "select/candidates.hpp"

namespace tgblas {

// In cycles. Those from `per_warp` on are an SM's, for one warp or one of its instructions.
struct DirectCosts {
  float launch = 1290;
  float pointers = 1250;
  float per_wave = 3390;
  float later_tile = 1500;  // of a warp's strip, for which it waits again
  float dram_bytes_per_cycle = 2160;
  float write = 0.781;         // a byte of C, against a byte read
  float shifted_write = 1.36;  // times that, if C's columns are off the sectors
  float per_warp = 12.9;
  float per_tile = 8;
  float vector_load = 7.98;
  float congruous_load = 3.72;
  float crosswise_load = 2.89;
  float load_in_turn = 12;  // of a deep tile
  float per_chunk = 14.8;
  float cut_chunk = 13.6;  // more, in a tile at the top or the bottom
  float alone = 4.01;      // times all these for a warp that nothing hides
};

bool direct_accepts(const GemmConfig& config, const Problem& problem);

void add_direct_schedule(Schedules& schedules, const KernelRow& kernel, const Problem& problem,
                         const DeviceFacts& device, int sm_count);

double direct_cycles(const GemmConfig& config, const Schedule& schedule, const Problem& problem, int sm_count,
                     const DirectCosts& costs);

}  // namespace tgblas
