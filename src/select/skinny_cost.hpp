// The time of a skinny plan on sm_90, in cycles: a fixed part, the slowest of four limits, and the epilogue.
#pragma once

#include "core/device.hpp"
#include "kernels/row.hpp"

namespace tgblas {

struct SkinnyCosts {
  float launch = 2100;
  float lockstep_start = 1080;
  float second_launch = 1470;
  float dram_bytes_per_cycle = 2620;
  float l2_bytes_per_cycle = 7320;
  float sm_bytes_per_cycle = 46.4;
  float partial_bytes_per_cycle = 393;
  float second_read = 0.297;  // of an operand comes from DRAM again if two tiles need it
  float write = 3.94;         // an element of C, against one that is read
  float off_cache_line = 1.01;
  float off_sector = 1.14;
  float dram_off_cache_line = 1.23;
  float unread = 0.0742;  // of the time for what lies past the end of K is saved
  float crowding = 0.889;
  float crowded_launch = 800;
  float cut_line = 0.1;
  float pointers = 828;
  float cluster_launch = 287;
  float lockstep_sum = 0.317;
  float wgmma_rate = 2540;
  float mma_rate = 449;
  float double_rate = 109;
  float float_rate = 72.7;
  float complex_rate = 147;
  float short_line = 1.73;  // more for TMA, for each line of a narrow congruous B
  float short_line_per_column = 0.0452;
  float unmerged_reads = 1.41;    // by tiles side by side in different clusters
  float round_of_stages = 2100;   // the latency of refilling them all
  float misaligned_stage = 1680;  // which cp.async cannot keep in flight
  float per_wave = 3070;          // from a block's exit to the first bytes of the next
  float per_sum = 0.414;
  float per_shared_sum = 0.549;
  float crowded_epilogue = 3.36;  // among other blocks' loads

  // This much of each shows even where something else is slower.
  float unhidden_refills = 0.0769;
  float unhidden_multiplying = 0.0243;
};

double skinny_cycles(const KernelRow& kernel, const Schedule& schedule, const Problem& problem,
                     const DeviceFacts& device, int sm_count, const SkinnyCosts& costs);

}  // namespace tgblas
