// The time of a skinny plan on sm_90, in cycles: a fixed part, the slowest of four limits, and the epilogue.
#pragma once

#include "core/device.hpp"
#include "kernels/row.hpp"

namespace tgblas {

struct SkinnyCosts {
  float launch = 1720;
  float lockstep_start = 1640;
  float second_launch = 2610;
  float dram_bytes_per_cycle = 2980;
  float l2_bytes_per_cycle = 4570;
  float sm_bytes_per_cycle = 80.7;
  float partial_bytes_per_cycle = 779;
  float second_read = 0.115;  // of an operand comes from DRAM again if two tiles need it
  float write = 10.5;         // an element of C, against one that is read
  float off_cache_line = 1.39;
  float off_sector = 1.7;
  float dram_off_cache_line = 0.905;
  float unread = 0.055;  // of the time for what lies past the end of K is saved
  float crowding = 1.1;
  float crowded_launch = 1120;
  float cut_line = 0.0211;
  float pointers = 1050;
  float cluster_launch = 426;
  float lockstep_sum = 0.206;
  float wgmma_rate = 1060;
  float mma_rate = 888;
  float double_rate = 116;
  float float_rate = 74.9;
  float complex_rate = 147;
  float short_line = 0.185;      // more for TMA, for each line of a narrow congruous B
  float off_sector_line = 0.15;  // for each column
  float short_line_per_column = 0.00783;
  float hot_line = 5.78;       // for one bank of L2 to give such a line, which all the blocks ask for in step
  float hot_banks = 23.4;      // that they keep busy at once
  float unmerged_reads = 1.1;  // by tiles side by side in different clusters
  float merged_reads = 0.5;    // of the widest tile's B, where all the blocks ask for it in step
  float round_of_stages = 1350;  // the latency of refilling them all
  float misaligned_stage = 890;  // which cp.async cannot keep in flight
  float per_wave = 6070;         // from a block's exit to the first bytes of the next
  float per_sum = 0.241;
  float per_shared_sum = 0.28;
  float crowded_epilogue = 1.66;  // among other blocks' loads

  // This much of each shows even where something else is slower.
  float unhidden_refills = 0.312;
  float unhidden_multiplying = 0.0469;

  // Times the whole of a skinny_hopper plan.
  float widest_tile = 1.04;
  float side_by_side = 1.1;  // where the short side takes several tiles
};

double skinny_cycles(const KernelRow& kernel, const Schedule& schedule, const Problem& problem,
                     const DeviceFacts& device, int sm_count, const SkinnyCosts& costs);

}  // namespace tgblas
