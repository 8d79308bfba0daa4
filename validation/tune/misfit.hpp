// How badly some constants of the cost model suit the times that the sweep measured.
#pragma once

#include "select/cost_model.hpp"
#include "times.hpp"

namespace tgblas::validation {

inline constexpr double cycles_per_second = 1.755e9;

// The plan that the selector chooses with these constants, or null if it was not timed.
const TimedPlan* chosen_plan(const TimedProblem& timed, const Costs& costs);

const TimedPlan& fastest_plan(const TimedProblem& timed);

// Roughly the share of the time that is lost to wrong choices, plus the error of the estimates.
double misfit(const TimedProblem& timed, const Costs& costs);

}  // namespace tgblas::validation
