// The time of a skinny plan on sm_90, in cycles: a fixed part, the slowest of four limits, and the epilogue.
#pragma once

#include "core/device.hpp"
#include "kernels/row.hpp"

namespace tgblas {

struct SkinnyCosts {
  float launch = 1810;
  float lockstep_start = 1330;
  float second_launch = 2230;
  float dram_bytes_per_cycle = 2940;
  float l2_bytes_per_cycle = 5370;
  float sm_bytes_per_cycle = 102;
  float partial_bytes_per_cycle = 543;
  float second_read = 0.683;  // of an operand comes from DRAM again if two tiles need it
  float write = 8.68;         // an element of C, against one that is read
  float off_cache_line = 1.26;
  float off_sector = 1.89;
  float dram_off_cache_line = 0.858;
  float unread = 0.0571;  // of the time for what lies past the end of K is saved
  float crowding = 0.64;
  float crowded_launch = 657;
  float cut_line = 0.0429;
  float pointers = 1140;
  float cluster_launch = 471;
  float lockstep_sum = 0.242;
  float wgmma_rate = 1060;
  float mma_rate = 646;
  float double_rate = 109;
  float float_rate = 76.9;
  float complex_rate = 147;
  float short_line = 0.516;      // more for TMA, for each line of a narrow congruous B
  float off_sector_line = 0.15;  // for each column
  float short_line_per_column = 0.0179;
  float hot_line = 4.1;    // for one bank of L2 to give such a line, which all the blocks ask for in step
  float hot_banks = 19.2;  // that they keep busy at once
  float unmerged_reads = 1.03;   // by tiles side by side in different clusters
  float round_of_stages = 1200;  // the latency of refilling them all
  float misaligned_stage = 932;  // which cp.async cannot keep in flight
  float per_wave = 3270;         // from a block's exit to the first bytes of the next
  float per_sum = 0.371;
  float per_shared_sum = 0.406;
  float crowded_epilogue = 2.17;  // among other blocks' loads

  // This much of each shows even where something else is slower.
  float unhidden_refills = 0.375;
  float unhidden_multiplying = 0.026;

  // Times the whole of a skinny_hopper plan.
  float widest_tile = 0.983;
  float side_by_side = 1.06;  // where the short side takes several tiles
};

double skinny_cycles(const KernelRow& kernel, const Schedule& schedule, const Problem& problem,
                     const DeviceFacts& device, int sm_count, const SkinnyCosts& costs);

}  // namespace tgblas
