// Which problems the `gemv` rows take, their schedules, and how long those last.
#pragma once

#include "select/candidates.hpp"

namespace tgblas {

// In cycles. Those from `per_warp` on are an SM's, for one warp or one of its instructions.
struct GemvCosts {
  float launch = 1890;
  float cluster_launch = 724;
  float pointers = 1200;
  float per_round = 1450;  // of loads, which are not overlapped with the next round's
  float per_wave = 2930;
  float dram_bytes_per_cycle = 2350;
  float off_cache_line = 1.04;
  float second_read = 0.311;  // of the long operand comes from DRAM again if two tiles need it
  float per_warp = 60.4;
  float per_column = 3.11;
  float crosswise_chunk = 12.4;
  float congruous_chunk = 16.1;
  float element_load = 3.83;     // of the short operand
  float scattered_load = 0.219;  // more, for each column
  float unhidden = 0.525;        // of these shows beside the waits
};

bool gemv_accepts(const GemmConfig& config, const Problem& problem);

void add_gemv_schedules(Schedules& schedules, const KernelRow& kernel, const Problem& problem,
                        const DeviceFacts& device, int sm_count);

double gemv_cycles(const GemmConfig& config, const Schedule& schedule, const Problem& problem,
                   const DeviceFacts& device, int sm_count, const GemvCosts& costs);

}  // namespace tgblas
