// From a benchmark case to the plans that could run it.
#pragma once

#include <vector>

#include "gemm/case.hpp"
#include "library/call.hpp"
#include "select/choose.hpp"

namespace tgblas::validation {

struct TimedPlan {
  Plan plan;
  bool repacks = false;
  double seconds = 0;
};

// With alpha 1 and beta 0.
Problem problem_of(const Case& gemm, Pointers pointers);

// The plans that are not hopeless. The first is the one that the selector chooses.
std::vector<TimedPlan> rival_plans(const Problem& problem, const DeviceFacts& device,
                                   std::int64_t scratch_bytes);

}  // namespace tgblas::validation
