// Which problems the `gemv` rows take, their schedules, and how long those last.
#pragma once

#include "select/candidates.hpp"

namespace tgblas {

// In cycles. Those from `per_warp` on are an SM's, for one warp or one of its instructions.
struct GemvCosts {
  float launch = 2000;
  float cluster_launch = 537;
  float per_sm = 1.87;  // that gets a block
  float pointers = 1330;
  float per_round = 1360;  // of loads, which are not overlapped with the next round's
  float per_wave = 3660;
  float dram_bytes_per_cycle = 2280;
  float second_read = 0.251;  // of the long operand comes from DRAM again if two tiles need it
  float per_warp = 55.6;
  float per_column = 4.62;
  float crosswise_chunk = 12.4;
  float congruous_chunk = 16.5;
  float element_load = 5.22;      // of the short operand
  float scattered_load = 0.0416;  // more, for each column
  float unhidden = 0.414;         // of these shows beside the waits
};

bool gemv_accepts(const GemmConfig& config, const Problem& problem);

void add_gemv_schedules(Schedules& schedules, const KernelRow& kernel, const Problem& problem,
                        const DeviceFacts& device, int sm_count);

double gemv_cycles(const GemmConfig& config, const Schedule& schedule, const Problem& problem,
                   const DeviceFacts& device, int sm_count, const GemvCosts& costs);

}  // namespace tgblas
