#include "runtime/provision.hpp"

#include <algorithm>
#include <utility>

#include "select/repack_plans.hpp"

namespace tgblas {
namespace {

// Our own scratch costs the user memory, so its plan must be this much faster than the workspace's.
constexpr double least_gain = 1.05;

// Most plans need no scratch or fit the workspace, so the generous choice is usually the only one.
std::optional<Plan> preferred_plan(const Problem& problem, const DeviceFacts& device,
                                   const Preferences& preferences, std::int64_t own_scratch_bytes) {
  Preferences generous = preferences;
  generous.workspace_bytes = std::max(preferences.workspace_bytes, own_scratch_bytes);
  const std::optional<Plan> best = choose(problem, device, generous);
  if (!best || scratch_bytes(*best, problem) <= preferences.workspace_bytes) return best;

  // A repacking plan has beaten those that work in place already.
  const double good_enough = least_gain * best->cycles;
  const std::optional<Plan> modest = best->repack.copies()
                                         ? choose_repacking(problem, device, preferences, good_enough)
                                         : choose_in_place(problem, device, preferences);
  return modest && modest->cycles <= good_enough && (best->drifts || !modest->drifts) ? modest : best;
}

}  // namespace

Provision provide(Context& context, const Problem& problem, const Preferences& preferences,
                  const ScratchSources& sources) {
  const PlanKey key{without_addresses(problem), preferences.sm_count_target, preferences.workspace_bytes,
                    Scratch::offer(sources.cap)};
  const auto search = [&] {
    return preferred_plan(key.problem, context.device(), preferences, key.own_scratch_bytes);
  };
  const std::optional<Plan> plan =
      preferences.kernel.empty() ? context.recent_plans().find(key, search) : search();
  const std::int64_t bytes = plan ? scratch_bytes(*plan, problem) : 0;
  if (bytes <= preferences.workspace_bytes) return {plan, sources.workspace};

  if (Scratch::Lease lease = context.scratch().lend(bytes, sources.stream, sources.cap)) {
    void* const data = lease->data;
    return {plan, data, std::move(lease)};
  }
  return {choose(problem, context.device(), preferences), sources.workspace};
}

}  // namespace tgblas
