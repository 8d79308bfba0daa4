// The host's time in a call, which only puts work on the stream.
#pragma once

#include <string>
#include <vector>

#include "bench/case_file.hpp"
#include "library/libraries.hpp"

namespace tgblas::validation {

struct CallSeconds {
  double repeated = 0;
  double new_shape = 0;
};

// Means over the cases of a suite that both libraries took.
struct CallTimes {
  std::string suite;
  CallSeconds tgblas{};
  CallSeconds cublas{};
};

// The seconds that CUDA takes to enqueue a kernel, which no library can beat.
double time_bare_launch(Machine& machine);

CallTimes mean_of(const std::string& title, const std::vector<CallTimes>& parts);

// The libraries must not have seen these cases. A suite in which no case counts is left out.
std::vector<CallTimes> time_host_calls(Machine& machine, const Libraries& libraries,
                                       const std::vector<BenchCase>& cases);

}  // namespace tgblas::validation
