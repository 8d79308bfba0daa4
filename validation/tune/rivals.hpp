// From a benchmark case to the plans that could run it.
#pragma once

#include <vector>

#include "gemm/case.hpp"
#include "library/call.hpp"
#include "select/choose.hpp"

namespace tgblas::validation {

inline constexpr std::int64_t sweep_scratch_bytes = std::int64_t{128} << 20;

struct TimedPlan {
  Plan plan;
  bool repacks = false;
  double seconds = 0;

  // Only one plan that repacks is timed, and it stands for all.
  [[nodiscard]] bool is(const Plan& other) const {
    if (repacks != other.repack.copies()) return false;
    return repacks || (plan.kernel == other.kernel && plan.schedule == other.schedule);
  }
};

// With alpha 1 and beta 0.
Problem problem_of(const Case& gemm, Pointers pointers);

// The plans that are not hopeless. The first is the one that the selector chooses.
std::vector<TimedPlan> rival_plans(const Problem& problem, const DeviceFacts& device);

}  // namespace tgblas::validation
