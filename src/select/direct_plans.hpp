// Which problems the `direct` rows take, their schedule, and how long it lasts.
#pragma once

#include "select/candidates.hpp"

namespace tgblas {

// In cycles. Those from `per_warp` on are an SM's, for one warp or one of its instructions.
struct DirectCosts {
  float launch = 1250;
  float per_sm = 0.964;  // that gets a block
  float pointers = 1900;
  float per_wave = 3250;
  float later_tile = 2980;  // of a warp's strip, for which it waits again
  float dram_bytes_per_cycle = 2440;
  float write = 0.679;  // a byte of C, against a byte read
  float per_warp = 1.3;
  float per_tile = 4.17;
  float vector_load = 7.95;
  float congruous_load = 3.14;
  float long_congruous_load = 3.4;  // in a run of eight k
  float crosswise_load = 2.79;
  float load_in_turn = 12;  // of a deep tile
  float per_chunk = 14.7;
  float cut_chunk = 9.91;  // more, in a tile at the top or the bottom
  float alone = 5.18;      // times all these for a warp that nothing hides
  float unhidden = 0.027;  // of them shows even where something else is slower
};

bool direct_accepts(const GemmConfig& config, const Problem& problem);

void add_direct_schedule(Schedules& schedules, const KernelRow& kernel, const Problem& problem,
                         const DeviceFacts& device, int sm_count);

double direct_cycles(const GemmConfig& config, const Schedule& schedule, const Problem& problem,
                     const DeviceFacts& device, int sm_count, const DirectCosts& costs);

}  // namespace tgblas
