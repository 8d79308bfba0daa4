// Which problems the `gemv` rows take, their schedules, and how long those last.
#pragma once

#include "select/candidates.hpp"

namespace tgblas {

// In cycles. Those from `per_warp` on are an SM's, for one warp or one of its instructions.
struct GemvCosts {
  float launch = 1640;
  float cluster_launch = 525;
  float pointers = 895;
  float per_round = 1620;  // of loads, which are not overlapped with the next round's
  float per_wave = 2740;
  float dram_bytes_per_cycle = 2050;
  float off_cache_line = 1.1;
  float second_read = 0.311;  // of the long operand comes from DRAM again if two tiles need it
  float per_warp = 59.2;
  float per_column = 4.24;
  float crosswise_chunk = 8.79;
  float congruous_chunk = 12.2;
  float element_load = 5.9;     // of the short operand
  float scattered_load = 0.31;  // more, for each column
  float unhidden = 0.492;       // of these shows beside the waits
};

bool gemv_accepts(const GemmConfig& config, const Problem& problem);

void add_gemv_schedules(Schedules& schedules, const KernelRow& kernel, const Problem& problem,
                        const DeviceFacts& device, int sm_count);

double gemv_cycles(const GemmConfig& config, const Schedule& schedule, const Problem& problem,
                   const DeviceFacts& device, int sm_count, const GemvCosts& costs);

}  // namespace tgblas
