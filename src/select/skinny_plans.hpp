// The schedules of the skinny rows, and their times. docs/skinny.md gives the reasons.
#pragma once

#include "select/candidates.hpp"

namespace tgblas {

// Two at most, and none if the problem is too wide for the row.
void add_skinny_schedules(Schedules& schedules, const KernelRow& kernel, const Problem& problem,
                          const DeviceFacts& device, int sm_count, std::int64_t workspace_bytes);

double skinny_cycles(const KernelRow& kernel, const Schedule& schedule, const Problem& problem,
                     const DeviceFacts& device, int sm_count);

// The blocks that the SMs hold between them, `per_sm` in each. A cluster cannot span two groups of
// SMs, so most sizes leave a few places empty. SMs come in pairs.
constexpr int places_for(int cluster, int per_sm, const DeviceFacts& device, int sm_count) {
  if (2 * per_sm % cluster == 0) return per_sm * sm_count;
  return per_sm * sm_count - (cluster > 4 ? 2 : 1) * (device.sm_count - device.sms_in_clusters_of_4);
}

}  // namespace tgblas
