#pragma once

#include "select/candidates.hpp"

namespace tgblas {

bool tiny_accepts(const KernelRow& kernel, const Problem& problem);

void add_tiny_schedules(Schedules& schedules, const KernelRow& kernel, const Problem& problem,
                        const DeviceFacts& device, int sm_count);

}  // namespace tgblas
