// Which problems the `gemv` rows take, their schedules, and how long those last.
#pragma once

#include "select/candidates.hpp"

namespace tgblas {

// In cycles. Those from `per_warp` on are an SM's, for one warp or one of its instructions.
struct GemvCosts {
  float launch = 1790;
  float cluster_launch = 504;
  float pointers = 1990;
  float per_round = 1400;  // of loads, which are not overlapped with the next round's
  float per_wave = 5590;
  float dram_bytes_per_cycle = 2180;
  float second_read = 0.157;  // of the long operand comes from DRAM again if two tiles need it
  float per_warp = 56;
  float per_column = 5.96;
  float crosswise_chunk = 12.8;
  float congruous_chunk = 16.9;
  float element_load = 4.99;      // of the short operand
  float scattered_load = 0.0907;  // more, for each column
  float unhidden = 0.482;         // of these shows beside the waits
};

bool gemv_accepts(const GemmConfig& config, const Problem& problem);

void add_gemv_schedules(Schedules& schedules, const KernelRow& kernel, const Problem& problem,
                        const DeviceFacts& device, int sm_count);

double gemv_cycles(const GemmConfig& config, const Schedule& schedule, const Problem& problem,
                   const DeviceFacts& device, int sm_count, const GemvCosts& costs);

}  // namespace tgblas
