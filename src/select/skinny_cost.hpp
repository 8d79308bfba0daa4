// The time of a skinny plan on sm_90, in cycles: a fixed part, the slowest of four limits, and the epilogue.
#pragma once

#include "core/device.hpp"
#include "kernels/row.hpp"

namespace tgblas {

struct SkinnyCosts {
  float launch = 1620;
  float per_sm = 3.01;  // that gets a block
  float lockstep_start = 1390;
  float second_launch = 2180;
  float dram_bytes_per_cycle = 3060;
  float l2_bytes_per_cycle = 4460;
  float sm_bytes_per_cycle = 71.6;
  float partial_bytes_per_cycle = 1090;
  float second_read = 0.13;  // of an operand comes from DRAM again if two tiles need it
  float write = 9.51;        // an element of C, against one that is read
  float off_cache_line = 1.32;
  float off_sector = 1.59;
  float crowding = 1.45;
  float crowded_launch = 375;
  float cut_line = 0.024;
  float cut_row = 0.0912;  // for TMA to fill an element that a congruous A lacks
  float pointers = 537;
  float cluster_launch = 246;
  float lockstep_sum = 0.486;
  float wgmma_rate = 1710;
  float mma_rate = 808;
  float double_rate = 116;
  float float_rate = 74.9;
  float complex_rate = 147;
  float short_line = 0.151;        // more for TMA, for each line of a narrow congruous B
  float off_sector_line = 0.0491;  // for each column
  float short_line_per_column = 0.0104;
  float hot_line = 4.25;       // for one bank of L2 to give such a line, which all the blocks ask for in step
  float hot_banks = 24.2;      // that they keep busy at once
  float merged_reads = 0.877;  // of the widest tile's B, where all the blocks ask for it in step
  float round_of_stages = 1240;  // the latency of refilling them all
  float misaligned_stage = 907;  // which cp.async cannot keep in flight
  float per_block = 259;         // of an SM's time, to start and end a skinny_hopper block
  float per_wave = 5920;         // from a block's exit to the first bytes of the next
  float per_sum = 0.159;
  float per_shared_sum = 0.261;
  float crowded_epilogue = 1.03;  // among other blocks' loads

  // More of DRAM's time.
  float part_line = 0.0447;    // for each further block that reads from the same 256 bytes of a congruous A
  float empty_places = 0.215;  // if as many stay empty as are filled

  // For TMA to fill a row with zeros, past the end of K.
  float line_cut_by_k = 0.893;    // of a crosswise operand
  float line_past_k = 3.49;       // likewise
  float element_past_k = 0.0434;  // of a congruous one

  // This much of each shows even where something else is slower.
  float unhidden_refills = 0.314;
  float unhidden_multiplying = 0.0558;

  // Times the whole of a skinny_hopper plan.
  float widest_tile = 1.06;
  float side_by_side = 1.09;  // where the short side takes several tiles
};

double skinny_cycles(const KernelRow& kernel, const Schedule& schedule, const Problem& problem,
                     const DeviceFacts& device, int sm_count, const SkinnyCosts& costs);

}  // namespace tgblas
