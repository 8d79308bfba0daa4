// What each library costs the host: time in a call, time to the first result, memory, and size.
#pragma once

#include <ostream>

#include "bench/call_time.hpp"
#include "bench/start_up.hpp"

namespace tgblas::validation {

struct HostFigures {
  std::vector<CallTimes> calls;
  StartUp start_up;
  StartUp cublas_start_up;
  std::size_t bytes = 0;
  std::size_t cublas_bytes = 0;  // with cuBLASLt
  double bare_launch_seconds = 0;
};

HostFigures measure_host(Machine& machine, const Libraries& libraries);
void print_host_figures(std::ostream& out, const HostFigures& figures);

}  // namespace tgblas::validation
