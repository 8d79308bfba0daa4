// What the sweep wrote, read back.
#pragma once

#include <string>

#include "rivals.hpp"

namespace tgblas::validation {

struct TimedProblem {
  std::string name;
  Problem problem;
  std::vector<TimedPlan> plans;
  double cublas_seconds = 0;
};

struct Times {
  DeviceFacts device;  // the sm_90 card that the sweep ran on
  std::vector<TimedProblem> problems;
};

// Plans whose kernel is not in this build are left out. Throws std::runtime_error.
Times read_times(const std::string& path);

}  // namespace tgblas::validation
