// Which problems the `direct` rows take, their schedule, and how long it lasts.
#pragma once

#include "select/candidates.hpp"

namespace tgblas {

// In cycles. Those from `per_warp` on are an SM's, for one warp or one of its instructions.
struct DirectCosts {
  float launch = 1910;
  float per_sm = 0.938;  // that gets a block
  float pointers = 1110;
  float per_wave = 1730;
  float later_tile = 736;             // of a warp's strip, for which it waits again
  float dram_bytes_per_cycle = 3110;  // above the card's, since the SMs' time is added to DRAM's
  float second_read = 0.13;           // a byte that a later wave asks L2 for again, against one from DRAM
  float write = 0.611;                // a byte of C, against a byte read
  float off_sector_write = 1.31;      // times that, if its columns are not on 32-byte boundaries
  float first_wave = 0.142;           // of its time in DRAM shows besides
  float per_warp = 1.01;
  float per_tile = 0.654;
  float vector_load = 5.15;
  float congruous_load = 1.85;
  float long_congruous_load = 1.9;  // in a run of eight k
  float crosswise_load = 1.69;
  float load_in_turn = 6.9;  // of a deep tile
  float per_chunk = 7.91;
  float cut_chunk = 8.26;  // more, in a tile at the top or the bottom
  float alone = 6.5;       // times all these for a warp that nothing hides
};

bool direct_accepts(const GemmConfig& config, const Problem& problem);

void add_direct_schedule(Schedules& schedules, const KernelRow& kernel, const Problem& problem,
                         const DeviceFacts& device, int sm_count);

double direct_cycles(const GemmConfig& config, const Schedule& schedule, const Problem& problem,
                     const DeviceFacts& device, int sm_count, const DirectCosts& costs);

}  // namespace tgblas
