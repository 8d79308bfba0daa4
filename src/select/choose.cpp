#include "select/choose.hpp"

#include <algorithm>

#include "select/candidates.hpp"
#include "select/cost_model.hpp"

namespace tgblas {
namespace {

// An older generation's tensor-core kernels are in a build only to be tested.
bool is_superseded(const GemmConfig& config, const DeviceFacts& device) {
  return config.family != Family::simt && config.arch < 80 && config.arch != device.arch &&
         !(config.arch == 70 && device.arch == 72);
}

}  // namespace

std::optional<Plan> choose(const Problem& problem, const DeviceFacts& device,
                           const Preferences& preferences) {
  const int sm_count = preferences.sm_count_target > 0
                           ? std::min(preferences.sm_count_target, device.sm_count)
                           : device.sm_count;
  std::optional<Plan> best;
  double best_time = 0;
  for (const Kernel& kernel : kernel_table()) {
    if (!accepts(kernel, problem) || !runs_on(kernel, device)) continue;
    if (preferences.kernel.empty() ? is_superseded(kernel.config, device)
                                   : !matches(kernel, preferences.kernel))
      continue;
    for (const Schedule& schedule : Schedules(kernel, problem, device, sm_count)) {
      const double time = estimate_cycles(kernel, schedule, problem, device, sm_count);
      if (!best || time < best_time) {
        best = Plan{&kernel, schedule};
        best_time = time;
      }
    }
  }
  return best;
}

}  // namespace tgblas
