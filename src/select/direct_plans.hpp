// Which problems the `direct` rows take, their schedule, and how long it lasts.
#pragma once

#include "select/candidates.hpp"

namespace tgblas {

// In cycles. Those from `per_warp` on are an SM's, for one warp or one of its instructions.
struct DirectCosts {
  float launch = 791;
  float pointers = 2580;
  float per_wave = 2620;
  float later_tile = 1050;  // of a warp's strip, for which it waits again
  float dram_bytes_per_cycle = 2380;
  float write = 0.623;          // a byte of C, against a byte read
  float shifted_write = 0.916;  // times that, if C's columns are off the sectors
  float per_warp = 5.66;
  float per_tile = 5.72;
  float vector_load = 7.82;
  float congruous_load = 2.69;
  float long_congruous_load = 3.52;  // in a run of eight k
  float crosswise_load = 3.26;
  float load_in_turn = 11.2;  // of a deep tile
  float per_chunk = 15.7;
  float cut_chunk = 6.99;   // more, in a tile at the top or the bottom
  float alone = 5.9;        // times all these for a warp that nothing hides
  float unhidden = 0.0823;  // of them shows even where something else is slower
};

bool direct_accepts(const GemmConfig& config, const Problem& problem);

void add_direct_schedule(Schedules& schedules, const KernelRow& kernel, const Problem& problem,
                         const DeviceFacts& device, int sm_count);

double direct_cycles(const GemmConfig& config, const Schedule& schedule, const Problem& problem, int sm_count,
                     const DirectCosts& costs);

}  // namespace tgblas
