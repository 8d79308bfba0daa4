// How long a plan will take. Only the order of the estimates matters.
#pragma once

#include "core/device.hpp"
#include "kernels/row.hpp"

namespace tgblas {

double estimate_cycles(const KernelRow& kernel, const Schedule& schedule, const Problem& problem,
                       const DeviceFacts& device, int sm_count);

}  // namespace tgblas
