// The time of a skinny plan on sm_90, in cycles: a fixed part, the slowest of four limits, and the epilogue.
#pragma once

#include "core/device.hpp"
#include "kernels/row.hpp"

namespace tgblas {

struct SkinnyCosts {
  float launch = 1870;
  float lockstep_start = 1550;
  float second_launch = 2230;
  float dram_bytes_per_cycle = 3040;
  float l2_bytes_per_cycle = 5020;
  float sm_bytes_per_cycle = 110;
  float partial_bytes_per_cycle = 605;
  float second_read = 0.379;  // of an operand comes from DRAM again if two tiles need it
  float write = 8.6;          // an element of C, against one that is read
  float off_cache_line = 1.38;
  float off_sector = 1.88;
  float dram_off_cache_line = 0.743;
  float unread = 0.0557;  // of the time for what lies past the end of K is saved
  float crowding = 0.704;
  float crowded_launch = 795;
  float cut_line = 0.0446;
  float pointers = 1720;
  float cluster_launch = 439;
  float lockstep_sum = 0.234;
  float wgmma_rate = 1060;
  float mma_rate = 1010;
  float double_rate = 107;
  float float_rate = 76.9;
  float complex_rate = 147;
  float short_line = 0.387;      // more for TMA, for each line of a narrow congruous B
  float off_sector_line = 0.15;  // for each column
  float short_line_per_column = 0.0144;
  float hot_line = 3.88;   // for one bank of L2 to give such a line, which all the blocks ask for in step
  float hot_banks = 17.1;  // that they keep busy at once
  float unmerged_reads = 1.02;   // by tiles side by side in different clusters
  float merged_reads = 0.5;      // of the widest tile's B, where all the blocks ask for it in step
  float round_of_stages = 1250;  // the latency of refilling them all
  float misaligned_stage = 884;  // which cp.async cannot keep in flight
  float per_wave = 5150;         // from a block's exit to the first bytes of the next
  float per_sum = 0.356;
  float per_shared_sum = 0.368;
  float crowded_epilogue = 1.89;  // among other blocks' loads

  // This much of each shows even where something else is slower.
  float unhidden_refills = 0.395;
  float unhidden_multiplying = 0.0222;

  // Times the whole of a skinny_hopper plan.
  float widest_tile = 0.983;
  float side_by_side = 1.06;  // where the short side takes several tiles
};

double skinny_cycles(const KernelRow& kernel, const Schedule& schedule, const Problem& problem,
                     const DeviceFacts& device, int sm_count, const SkinnyCosts& costs);

}  // namespace tgblas
