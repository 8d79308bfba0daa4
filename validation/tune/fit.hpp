// Fits the constants of the hopper cost model to measured times.
#pragma once

#include <vector>

#include "select/cost_model.hpp"

namespace tgblas::validation {

struct TimedPlan {
  Plan plan;
  double seconds = 0;
};

struct TimedProblem {
  Problem problem;
  std::vector<TimedPlan> plans;
};

HopperCosts fit_costs(const std::vector<TimedProblem>& problems, const DeviceFacts& device);

// The speed of the plans that `costs` would choose against the fastest ones, as a geometric mean.
double share_of_best(const std::vector<TimedProblem>& problems, const DeviceFacts& device,
                     const HopperCosts& costs);

// The constants in the order of their declaration.
using CostList = std::array<double, sizeof(HopperCosts) / sizeof(double)>;

}  // namespace tgblas::validation
