#pragma once

#include "select/candidates.hpp"

namespace tgblas {

void add_skinny_schedules(Schedules& schedules, const KernelRow& kernel, const Problem& problem,
                          const DeviceFacts& device, int sm_count, std::int64_t workspace_bytes);

double skinny_cycles(const KernelRow& kernel, const Schedule& schedule, const Problem& problem,
                     const DeviceFacts& device, int sm_count);

}  // namespace tgblas
