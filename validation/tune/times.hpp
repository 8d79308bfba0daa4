// What the sweep wrote, read back.
#pragma once

#include <string>

#include "rivals.hpp"

namespace tgblas::validation {

struct TimedProblem {
  std::string name;
  Problem problem;
  DeviceFacts device;            // the sm_90 card that the sweep ran on
  std::vector<TimedPlan> plans;  // at least one. The selector chose the first at the time
  double cublas_seconds = 0;
};

// Plans whose kernel is not in this build are left out. Throws std::runtime_error.
std::vector<TimedProblem> read_times(const std::string& path);

}  // namespace tgblas::validation
