// How long a plan will take, in cycles of an SM.
#pragma once

#include "core/device.hpp"
#include "select/candidates.hpp"
#include "select/hopper_cost.hpp"
#include "select/skinny_plans.hpp"
#include "select/tiny_plans.hpp"

namespace tgblas {

// For tiled rows of the families that share the lockstep loop, from data sheets.
double lockstep_cycles(const KernelRow& kernel, const Schedule& schedule, const Problem& problem,
                       const DeviceFacts& device, int sm_count);

// `hopper` is the model of this problem.
inline double estimate_cycles(const KernelRow& kernel, const Schedule& schedule, const Problem& problem,
                              const DeviceFacts& device, int sm_count, const HopperModel& hopper) {
  if (kernel.config.family == Family::tiny) return tiny_cycles(kernel, schedule, problem, device, sm_count);
  if (kernel.config.form == Form::skinny) return skinny_cycles(kernel, schedule, problem, device, sm_count);
  if (kernel.config.family == Family::hopper)
    return hopper.cycles(kernel, schedule, usable_sms(device, sm_count, schedule.cluster));
  return lockstep_cycles(kernel, schedule, problem, device, sm_count);
}

}  // namespace tgblas
