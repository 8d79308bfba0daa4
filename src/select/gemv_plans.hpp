// Which problems the `gemv` rows take, their schedules, and how long those last.
#pragma once

#include "select/candidates.hpp"

namespace tgblas {

// In cycles. Those from `per_warp` on are an SM's, for one warp or one of its instructions.
struct GemvCosts {
  float launch = 1700;
  float cluster_launch = 580;
  float pointers = 1100;
  float per_round = 1490;  // of loads, which are not overlapped with the next round's
  float per_wave = 3010;
  float dram_bytes_per_cycle = 2500;
  float off_cache_line = 1.1;
  float second_read = 0.311;  // of the long operand comes from DRAM again if two tiles need it
  float per_warp = 66;
  float per_column = 3.59;
  float crosswise_chunk = 9.65;
  float congruous_chunk = 14.8;
  float element_load = 5.9;      // of the short operand
  float scattered_load = 0.222;  // more, for each column
  float unhidden = 0.503;        // of these shows beside the waits
};

bool gemv_accepts(const GemmConfig& config, const Problem& problem);

void add_gemv_schedules(Schedules& schedules, const KernelRow& kernel, const Problem& problem,
                        const DeviceFacts& device, int sm_count);

double gemv_cycles(const GemmConfig& config, const Schedule& schedule, const Problem& problem,
                   const DeviceFacts& device, int sm_count, const GemvCosts& costs);

}  // namespace tgblas
