#include "select/choose.hpp"

#include <algorithm>
#include <tuple>

#include "select/candidates.hpp"
#include "select/cost_model.hpp"
#include "select/repack_plans.hpp"

namespace tgblas {
namespace {

// Volta's and Turing's kernels have code for later chips only so that they can be tested there.
bool is_superseded(const GemmConfig& config, const DeviceFacts& device) {
  if (config.form == Form::skinny && config.arch < 90 && device.arch == 90) return true;
  if (config.form == Form::skinny) return config.arch < 80 && device.arch >= 80;
  if (config.family == Family::volta) return device.arch >= 75;
  return config.family == Family::mma_sync && config.arch < 80 && device.arch >= 80;
}

// When C is too small to fill the chip, cuBLAS splits K, and so drifts less. We must not be worse.
bool must_bound_drift(const Problem& problem, const DeviceFacts& device) {
  constexpr int outputs_per_sm = 128 * 256;
  return drift_would_show(problem) &&
         problem.m * problem.n < std::int64_t{device.sm_count} * outputs_per_sm / problem.batch;
}

bool is_eligible(const Kernel& kernel, const Problem& problem, const DeviceFacts& device,
                 std::string_view forced) {
  if (!accepts(kernel, problem) || !runs_on(kernel, device)) return false;
  return forced.empty() ? !is_superseded(kernel.config, device) : matches(kernel, forced);
}

}  // namespace

std::optional<Plan> choose(const Problem& problem, const DeviceFacts& device,
                           const Preferences& preferences) {
  const std::optional<Plan> in_place = choose_in_place(problem, device, preferences);
  const std::optional<Plan> repacking = choose_repacking(problem, device, preferences);
  return repacking && (!in_place || repacking->cycles < in_place->cycles) ? repacking : in_place;
}

std::optional<Plan> choose_in_place(const Problem& problem, const DeviceFacts& device,
                                    const Preferences& preferences) {
  const int sm_count = preferences.sm_count_target > 0
                           ? std::min(preferences.sm_count_target, device.sm_count)
                           : device.sm_count;
  std::optional<Plan> best;
  // Accuracy comes before time. So does hopper, whose measured estimates do not compare with the others'.
  std::tuple<bool, bool, double> best_rank;
  for (const Kernel* row : kernels_for(problem.input, problem.a.major, problem.b.major)) {
    const Kernel& kernel = *row;
    if (kernel.config.grouped || !is_eligible(kernel, problem, device, preferences.kernel)) continue;
    const bool drifts =
        sums_drift(kernel.config) && !kernel.bounds_drift && must_bound_drift(problem, device);
    for (const Schedule& schedule :
         Schedules(kernel, problem, device, sm_count, preferences.workspace_bytes)) {
      const std::tuple rank{drifts,
                            kernel.config.family != Family::hopper && kernel.config.family != Family::tiny &&
                                kernel.config.form != Form::skinny,
                            estimate_cycles(kernel, schedule, problem, device, sm_count)};
      if (!best || rank < best_rank) {
        best = Plan{.kernel = &kernel, .schedule = schedule, .cycles = std::get<double>(rank)};
        best_rank = rank;
      }
    }
  }
  return best;
}

// There is one tile for each type, so this only picks tensor cores over none.
const Kernel* choose_for_groups(const Problem& sample, const DeviceFacts& device,
                                const Preferences& preferences) {
  const Kernel* best = nullptr;
  for (const Kernel& kernel : kernel_table()) {
    if (!kernel.config.grouped || !is_eligible(kernel, sample, device, preferences.kernel)) continue;
    if (best == nullptr || best->config.family == Family::simt) best = &kernel;
  }
  return best;
}

}  // namespace tgblas
