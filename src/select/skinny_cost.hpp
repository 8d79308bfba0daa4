// The time of a skinny plan on sm_90, in cycles: a fixed part, the slowest of five limits, what shows
// of the others, and the epilogue.
#pragma once

#include "core/device.hpp"
#include "kernels/row.hpp"

namespace tgblas {

// The rates are above the card's, since part of each time is counted again beside the limit.
struct SkinnyCosts {
  float launch = 1920;
  float cluster_launch = 336;   // more
  float crowded_launch = 92.3;  // more
  float per_sm = 1.23;          // that gets a block
  float lockstep_start = 1270;
  float pointers = 789;
  float lockstep_pointers = 612;  // more
  float second_launch = 1970;
  float partial_bytes_per_cycle = 5200;
  float per_wave = 2620;         // from a block's exit to the first bytes of the next
  float round_of_stages = 315;   // to refill them all
  float misaligned_stage = 560;  // which cp.async cannot keep in flight

  // DRAM.
  float dram_bytes_per_cycle = 3550;
  float second_read = 0.173;   // of an operand comes again if two tiles need it
  float write = 4.56;          // an element of C, against one that is read
  float part_line = 0.0965;    // more, for each further block that reads 256 bytes of a congruous A
  float empty_places = 0.199;  // more, if as many stay empty as are filled

  // L2.
  float l2_bytes_per_cycle = 6720;
  float off_cache_line = 1.08;
  float off_sector = 1.77;
  float hot_line = 2.49;   // for one bank to give a line of a narrow congruous B, which all ask for in step
  float hot_banks = 52.7;  // that they keep busy at once
  float hot_half_sector = 1.9;  // times that, for lines of 16 bytes, of which two share a sector
  float merged_reads = 0.733;   // of the widest tile's B, where all the blocks ask for it in step

  // An SM's TMA.
  float sm_bytes_per_cycle = 109;
  float short_line = 0.0693;  // more, for each line of a narrow congruous B
  float short_line_per_column = 0.00358;
  float off_sector_line = 0.0306;  // for each column
  float cut_line = 0.0279;         // for each column that it lacks
  float cut_row = 0.051;           // to fill an element that a congruous A lacks
  float line_cut_by_k = 1.58;      // to fill a crosswise operand's row with zeros, past the end of K
  float line_past_k = 1.63;        // likewise
  float element_past_k = 0.00685;  // of a congruous one

  // A lockstep block's copies. Those of 16 bytes of an operand depend on how its lines are aligned.
  float lockstep_bytes_per_cycle = 535;
  float chunk_of_16 = 0.141;
  float chunk_of_8 = 0.299;
  float chunk_of_4 = 0.539;
  float misaligned_chunk = 0.589;
  float row_outside = 0.123;  // of these is saved past the operand's edge

  // Multiply-adds in a cycle.
  float wgmma_rate = 2900;
  float mma_rate = 1830;
  float double_rate = 185;
  float float_rate = 134;
  float complex_rate = 307;

  // The rest of an SM's time.
  float per_block = 62.9;        // to start and end a skinny_hopper block
  float epilogue_in_sm = 0.354;  // of its epilogue holds up the SM's other blocks
  float crowding = 1.31;

  // The epilogue.
  float per_sum = 0.0887;
  float per_shared_sum = 0.127;
  float cut_sum = 0.068;          // more, if C's columns are no whole vectors
  float lockstep_sum = 1;         // times these, for each lockstep block on the SM
  float crowded_epilogue = 8.38;  // times an epilogue, from one wave to the next

  // This much of each shows even where something else is slower.
  float unhidden_first_stages = 0.209;  // of their time in DRAM
  float unhidden_in_sm = 0.396;
  float unhidden_filling = 5.16;  // past the end of K, in a block of one stage
  float unhidden_multiplying = 0.361;

  // Times the whole of a skinny_hopper plan.
  float widest_tile = 1.03;
  float side_by_side = 1.06;  // where the short side takes several tiles
};

double skinny_cycles(const KernelRow& kernel, const Schedule& schedule, const Problem& problem,
                     const DeviceFacts& device, int sm_count, const SkinnyCosts& costs);

}  // namespace tgblas
