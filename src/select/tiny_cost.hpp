// The time of a tiny plan, in cycles.
#pragma once

#include "core/device.hpp"
#include "kernels/row.hpp"

namespace tgblas {

struct TinyCosts {
  float not_overlapped = 0.15;
};

double bytes_moved(const Problem& problem);

double tiny_cycles(const GemmConfig& config, const Schedule& schedule, const Problem& problem,
                   const DeviceFacts& device, int sm_count, const TinyCosts& costs);

}  // namespace tgblas
