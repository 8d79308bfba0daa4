// How long a plan will take, in cycles. Only the order of the estimates matters.
#pragma once

#include "core/device.hpp"
#include "kernels/split_k/partial_sums.hpp"
#include "select/candidates.hpp"
#include "select/skinny_plans.hpp"
#include "select/tiny_plans.hpp"

namespace tgblas {

// Fitted to an H200 by validation/tune, which prints them in this order.
struct HopperCosts {
  double launch = 2200;
  double cluster_launch = 220;
  double per_tile = 940;  // draining the tensor cores, and handing the sums to the epilogue
  double per_stage = 57;
  double per_last_sum = 0.074;       // the last tile's stores, which nothing hides
  double per_first_element = 0.021;  // and likewise the first stage's loads
  double sm_bytes_per_cycle = 122;   // into one SM's shared memory
  double tma_bytes_per_cycle = 66;   // that one SM asks for
  double dram_bytes_per_cycle = 2470;
  double second_read = 0.31;  // of an operand's bytes come from DRAM again if two clusters need them
  double write = 1.86;        // a byte of C, against a byte read

  // What makes TMA slower.
  double off_cache_line = 1.16;  // lines that are not on 128-byte boundaries
  double off_sector = 1.7;       // nor on 32-byte ones
  double short_lines = 1.4;      // of 64 bytes or fewer
  double zero_fill = 1.43;
  double both_multicast = 1.2;

  // A part-filled last wave runs faster: its SMs get the others' power and bandwidth.
  double last_wave_rebate = 0.14;
};

double hopper_cycles(const KernelRow& kernel, const Schedule& schedule, const Problem& problem, int sm_count,
                     const HopperCosts& costs = {});

// For the other families, from data sheets.
double lockstep_cycles(const KernelRow& kernel, const Schedule& schedule, const Problem& problem,
                       const DeviceFacts& device, int sm_count);

// What splitting K adds: a second launch, and the partial sums' trip to L2 and back.
constexpr double split_cycles(const Problem& problem, int splits) {
  constexpr double second_launch = 2000;
  constexpr double bytes_per_cycle = 700;
  return splits == 1
             ? 0
             : second_launch + static_cast<double>(splits * PartialSums(problem).bytes()) / bytes_per_cycle;
}

inline double estimate_cycles(const KernelRow& kernel, const Schedule& schedule, const Problem& problem,
                              const DeviceFacts& device, int sm_count) {
  if (kernel.config.family == Family::tiny) return tiny_cycles(kernel, schedule, problem, device, sm_count);
  if (kernel.config.form == Form::skinny) return skinny_cycles(kernel, schedule, problem, device, sm_count);
  return split_cycles(problem, schedule.splits) +
         (kernel.config.family == Family::hopper
              ? hopper_cycles(kernel, schedule, problem, usable_sms(device, sm_count, schedule.cluster))
              : lockstep_cycles(kernel, schedule, problem, device, sm_count));
}

}  // namespace tgblas
