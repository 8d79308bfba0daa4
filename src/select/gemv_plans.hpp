// Which problems the `gemv` rows take, their schedules, and how long those last.
#pragma once

#include "select/candidates.hpp"

namespace tgblas {

// In cycles. Those from `per_warp` on are an SM's, for one warp or one of its instructions.
struct GemvCosts {
  float launch = 1690;
  float cluster_launch = 570;
  float pointers = 672;
  float per_round = 1690;  // of loads, which are not overlapped with the next round's
  float per_wave = 2120;
  float dram_bytes_per_cycle = 2250;
  float off_cache_line = 1.1;
  float second_read = 0.384;  // of the long operand comes from DRAM again if two tiles need it
  float per_warp = 42.2;
  float per_column = 3.69;
  float crosswise_chunk = 10.3;
  float congruous_chunk = 14.7;
  float element_load = 5.29;     // of the short operand
  float scattered_load = 0.418;  // more, for each column
  float unhidden = 0.408;        // of these shows beside the waits
};

bool gemv_accepts(const GemmConfig& config, const Problem& problem);

void add_gemv_schedules(Schedules& schedules, const KernelRow& kernel, const Problem& problem,
                        const DeviceFacts& device, int sm_count);

double gemv_cycles(const GemmConfig& config, const Schedule& schedule, const Problem& problem,
                   const DeviceFacts& device, int sm_count, const GemvCosts& costs);

}  // namespace tgblas
