// The time of a skinny plan on sm_90, in cycles: a fixed part, the slowest of four limits, and the epilogue.
#pragma once

#include "core/device.hpp"
#include "kernels/row.hpp"

namespace tgblas {

struct SkinnyCosts {
  float launch = 1920;
  float lockstep_start = 1130;
  float second_launch = 1750;
  float dram_bytes_per_cycle = 2620;
  float l2_bytes_per_cycle = 7480;
  float sm_bytes_per_cycle = 47.6;
  float partial_bytes_per_cycle = 396;
  float second_read = 0.379;  // of an operand comes from DRAM again if two tiles need it
  float write = 3.56;         // an element of C, against one that is read
  float off_cache_line = 0.993;
  float off_sector = 1.12;
  float dram_off_cache_line = 1.29;
  float unread = 0.068;  // of the time for what lies past the end of K is saved
  float crowding = 0.599;
  float crowded_launch = 791;
  float cut_line = 0.0848;
  float pointers = 938;
  float cluster_launch = 470;
  float lockstep_sum = 0.31;
  float wgmma_rate = 2370;
  float mma_rate = 414;
  float double_rate = 113;
  float float_rate = 73.8;
  float complex_rate = 147;
  float short_line = 2.01;  // more for TMA, for each line of a narrow congruous B
  float short_line_per_column = 0.04;
  float hot_line = 4.5;  // for one bank of L2 to give such a line, which all the blocks ask for in step
  float hot_banks = 36;  // that they keep busy at once
  float unmerged_reads = 1.46;    // by tiles side by side in different clusters
  float round_of_stages = 2040;   // the latency of refilling them all
  float misaligned_stage = 1660;  // which cp.async cannot keep in flight
  float per_wave = 3160;          // from a block's exit to the first bytes of the next
  float per_sum = 0.493;
  float per_shared_sum = 0.569;
  float crowded_epilogue = 2.59;  // among other blocks' loads

  // This much of each shows even where something else is slower.
  float unhidden_refills = 0.094;
  float unhidden_multiplying = 0.0222;
};

double skinny_cycles(const KernelRow& kernel, const Schedule& schedule, const Problem& problem,
                     const DeviceFacts& device, int sm_count, const SkinnyCosts& costs);

}  // namespace tgblas
