// Which problems the `direct` rows take, their schedule, and how long it lasts.
#pragma once

#include "select/candidates.hpp"

namespace tgblas {

// In cycles. Those from `per_warp` on are an SM's, for one warp or one of its instructions.
struct DirectCosts {
  float launch = 893;
  float pointers = 2410;
  float per_wave = 2770;
  float later_tile = 1310;  // of a warp's strip, for which it waits again
  float dram_bytes_per_cycle = 2180;
  float write = 0.596;          // a byte of C, against a byte read
  float shifted_write = 0.979;  // times that, if C's columns are off the sectors
  float per_warp = 5.53;
  float per_tile = 5.68;
  float vector_load = 8.26;
  float congruous_load = 3.28;
  float long_congruous_load = 3.59;  // in a run of eight k
  float crosswise_load = 3.61;
  float load_in_turn = 11.2;  // of a deep tile
  float per_chunk = 12.1;
  float cut_chunk = 7.5;   // more, in a tile at the top or the bottom
  float alone = 5.57;      // times all these for a warp that nothing hides
  float unhidden = 0.108;  // of them shows even where something else is slower
};

bool direct_accepts(const GemmConfig& config, const Problem& problem);

void add_direct_schedule(Schedules& schedules, const KernelRow& kernel, const Problem& problem,
                         const DeviceFacts& device, int sm_count);

double direct_cycles(const GemmConfig& config, const Schedule& schedule, const Problem& problem, int sm_count,
                     const DirectCosts& costs);

}  // namespace tgblas
