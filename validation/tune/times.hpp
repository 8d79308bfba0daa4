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

// These throw std::runtime_error, also for a kernel that is not in this build.
std::vector<TimedProblem> parse_times(const std::string& text, const std::string& path);
std::vector<TimedProblem> read_times(const std::string& path);

}  // namespace tgblas::validation
