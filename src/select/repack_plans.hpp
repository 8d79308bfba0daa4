// Plans that copy operands into scratch first; see kernels/repack/repack.hpp.
#pragma once

#include <limits>

#include "select/candidates.hpp"

namespace tgblas {

struct RepackCosts {
  float launch = 4290;  // in cycles
  float copied_bytes_per_cycle = 1770;
  float spilled_bytes_per_cycle = 1400;  // in place of that, for a copy that L2 cannot hold
};

// Nothing if no copy would help, if the scratch on offer cannot hold a slice, or if the copy
// alone leaves no hope of beating that many cycles.
// The plan's kernel and schedule are those of a whole slice.
std::optional<Plan> choose_repacking(const Problem& problem, const DeviceFacts& device,
                                     const Preferences& preferences,
                                     double cycles_to_beat = std::numeric_limits<double>::infinity());

// How to multiply one repacked slice of that plan. It needs no more scratch than a whole slice.
std::optional<Plan> plan_for_slice(const Plan& plan, const Problem& slice, const DeviceFacts& device);

// All the scratch that any plan needs, for copies and for partial sums.
std::int64_t scratch_bytes(const Plan& plan, const Problem& problem);

}  // namespace tgblas
