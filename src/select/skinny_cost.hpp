// The time of a skinny plan on sm_90, in cycles: a fixed part, the slowest of four limits, and the epilogue.
#pragma once

#include "core/device.hpp"
#include "kernels/row.hpp"

namespace tgblas {

struct SkinnyCosts {
  float launch = 2850;
  float lockstep_start = 1000;
  float second_launch = 1500;
  float dram_bytes_per_cycle = 2570;
  float l2_bytes_per_cycle = 7950;
  float sm_bytes_per_cycle = 74;
  float partial_bytes_per_cycle = 1250;
  float second_read = 0.2;  // of an operand comes from DRAM again if two tiles need it
  float write = 2.3;        // an element of C, against one that is read
  float off_cache_line = 1.25;
  float short_line = 2.3;  // more for TMA, for each line of a narrow congruous B
  float short_line_per_column = 0.07;
  float unmerged_reads = 1.5;     // by tiles side by side in different clusters
  float round_of_stages = 1350;   // the latency of refilling them all
  float misaligned_stage = 2800;  // which cp.async cannot keep in flight
  float per_wave = 2600;          // from a block's exit to the first bytes of the next
  float per_sum = 0.4;
  float per_shared_sum = 0.6;
  float crowded_epilogue = 2.3;  // among other blocks' loads

  // This much of each shows even where something else is slower.
  float unhidden_refills = 0.2;
  float unhidden_multiplying = 0.055;
};

double skinny_cycles(const KernelRow& kernel, const Schedule& schedule, const Problem& problem,
                     const DeviceFacts& device, int sm_count, const SkinnyCosts& costs);

}  // namespace tgblas
