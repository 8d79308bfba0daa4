// Which problems the `direct` rows take, their schedule, and how long it lasts.
#pragma once

#include "select/candidates.hpp"

namespace tgblas {

// In cycles. Those from `per_warp` on are an SM's, for one warp or one of its instructions.
struct DirectCosts {
  float launch = 867;
  float pointers = 2480;
  float per_wave = 3320;
  float later_tile = 2950;  // of a warp's strip, for which it waits again
  float dram_bytes_per_cycle = 2580;
  float write = 0.634;        // a byte of C, against a byte read
  float shifted_write = 1.2;  // times that, if C's columns are off the sectors
  float per_warp = 2.26;
  float per_tile = 5.47;
  float vector_load = 9.17;
  float congruous_load = 2.79;
  float long_congruous_load = 3.47;  // in a run of eight k
  float crosswise_load = 3.16;
  float load_in_turn = 11.7;  // of a deep tile
  float per_chunk = 16.1;
  float cut_chunk = 11.8;  // more, in a tile at the top or the bottom
  float alone = 5.49;      // times all these for a warp that nothing hides
  float unhidden = 0.102;  // of them shows even where something else is slower
};

bool direct_accepts(const GemmConfig& config, const Problem& problem);

void add_direct_schedule(Schedules& schedules, const KernelRow& kernel, const Problem& problem,
                         const DeviceFacts& device, int sm_count);

double direct_cycles(const GemmConfig& config, const Schedule& schedule, const Problem& problem,
                     const DeviceFacts& device, int sm_count, const DirectCosts& costs);

}  // namespace tgblas
