// The time of a skinny plan on sm_90, in cycles: a fixed part, the slowest of four limits, and the epilogue.
#pragma once

#include "core/device.hpp"
#include "kernels/row.hpp"

namespace tgblas {

struct SkinnyCosts {
  float launch = 1940;
  float lockstep_start = 892;
  float second_launch = 1350;
  float dram_bytes_per_cycle = 2620;
  float l2_bytes_per_cycle = 7320;
  float sm_bytes_per_cycle = 38.2;
  float partial_bytes_per_cycle = 398;
  float second_read = 0.26;  // of an operand comes from DRAM again if two tiles need it
  float write = 3.94;        // an element of C, against one that is read
  float off_cache_line = 1.06;
  float off_sector = 1.16;
  float dram_off_cache_line = 1.17;
  float unread = 0.0769; // of the time for what lies past the end of K is saved
  float crowding = 0.674;
  float pointers = 780;
  float cluster_launch = 222;
  float lockstep_sum = 0.329;
  float wgmma_rate = 2670;
  float mma_rate = 463;
  float double_rate = 107;
  float float_rate = 70.5;
  float complex_rate = 147;
  float short_line = 1.2;  // more for TMA, for each line of a narrow congruous B
  float short_line_per_column = 0.0428;
  float unmerged_reads = 1.35;     // by tiles side by side in different clusters
  float round_of_stages = 2180;   // the latency of refilling them all
  float misaligned_stage = 1580;  // which cp.async cannot keep in flight
  float per_wave = 4290;          // from a block's exit to the first bytes of the next
  float per_sum = 0.175;
  float per_shared_sum = 0.553;
  float crowded_epilogue = 5.08;  // among other blocks' loads

  // This much of each shows even where something else is slower.
  float unhidden_refills = 0.0687;
  float unhidden_multiplying = 0.0249;
};

double skinny_cycles(const KernelRow& kernel, const Schedule& schedule, const Problem& problem,
                     const DeviceFacts& device, int sm_count, const SkinnyCosts& costs);

}  // namespace tgblas
