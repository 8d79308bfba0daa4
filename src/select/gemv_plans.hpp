// Which problems the `gemv` rows take, their schedules, and how long those last.
#pragma once

#include "select/candidates.hpp"

namespace tgblas {

// In cycles. Those from `per_warp` on are an SM's, for one warp or one of its instructions.
struct GemvCosts {
  float launch = 2240;
  float cluster_launch = 268;
  float per_sm = 0.356;  // that gets a block
  float pointers = 1120;
  float per_round = 1280;  // of loads, which are not overlapped with the next round's
  float per_wave = 1700;
  float dram_bytes_per_cycle = 2540;
  float second_read = 0.697;  // of the long operand comes from DRAM again if two tiles need it
  float per_warp = 19.6;
  float per_column = 4.27;
  float crosswise_chunk = 1.8;
  float congruous_chunk = 8.92;
  float element_load = 6.38;      // of the short operand
  float scattered_load = 0.0863;  // more, for each column
  float first_round = 0.833;      // of its time in DRAM shows besides
  float unhidden = 0.733;         // of these shows beside the waits
};

bool gemv_accepts(const GemmConfig& config, const Problem& problem);

void add_gemv_schedules(Schedules& schedules, const KernelRow& kernel, const Problem& problem,
                        const DeviceFacts& device, int sm_count);

double gemv_cycles(const GemmConfig& config, const Schedule& schedule, const Problem& problem,
                   const DeviceFacts& device, int sm_count, const GemvCosts& costs);

}  // namespace tgblas
