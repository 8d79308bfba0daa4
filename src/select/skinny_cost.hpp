// The time of a skinny plan on sm_90, in cycles: a fixed part, the slowest of four limits, and the epilogue.
#pragma once

#include "core/device.hpp"
#include "kernels/row.hpp"

namespace tgblas {

struct SkinnyCosts {
  float launch = 1810;
  float lockstep_start = 1360;
  float second_launch = 2120;
  float dram_bytes_per_cycle = 2880;
  float l2_bytes_per_cycle = 5040;
  float sm_bytes_per_cycle = 95.8;
  float partial_bytes_per_cycle = 398;
  float second_read = 0.715;  // of an operand comes from DRAM again if two tiles need it
  float write = 5.8;          // an element of C, against one that is read
  float off_cache_line = 1.1;
  float off_sector = 1.86;
  float dram_off_cache_line = 0.985;
  float unread = 0.0595;  // of the time for what lies past the end of K is saved
  float crowding = 0.505;
  float crowded_launch = 520;
  float cut_line = 0.0596;
  float pointers = 1050;
  float cluster_launch = 524;
  float lockstep_sum = 0.278;
  float wgmma_rate = 1320;
  float mma_rate = 584;
  float double_rate = 111;
  float float_rate = 73.8;
  float complex_rate = 147;
  float short_line = 0.876;  // more for TMA, for each line of a narrow congruous B
  float short_line_per_column = 0.0241;
  float hot_line = 4.31;   // for one bank of L2 to give such a line, which all the blocks ask for in step
  float hot_banks = 20.9;  // that they keep busy at once
  float unmerged_reads = 1.08;   // by tiles side by side in different clusters
  float round_of_stages = 1400;  // the latency of refilling them all
  float misaligned_stage = 932;  // which cp.async cannot keep in flight
  float per_wave = 4020;         // from a block's exit to the first bytes of the next
  float per_sum = 0.38;
  float per_shared_sum = 0.394;
  float crowded_epilogue = 2.38;  // among other blocks' loads

  // This much of each shows even where something else is slower.
  float unhidden_refills = 0.201;
  float unhidden_multiplying = 0.0258;

  // Times the whole of a skinny_hopper plan.
  float widest_tile = 1;
  float side_by_side = 1.05;  // where the short side takes several tiles
};

double skinny_cycles(const KernelRow& kernel, const Schedule& schedule, const Problem& problem,
                     const DeviceFacts& device, int sm_count, const SkinnyCosts& costs);

}  // namespace tgblas
