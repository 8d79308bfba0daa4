#include "runtime/provision.hpp"

#include <algorithm>
#include <utility>

#include "select/repack_plans.hpp"

namespace tgblas {
namespace {

// Our own scratch costs the user memory, so its plan must be this much faster than the workspace's.
constexpr double least_gain = 1.05;

}  // namespace

// Most plans need no scratch or fit the workspace, so the generous choice is usually the only one.
Provision provide(Context& context, const Problem& problem, const Preferences& preferences,
                  const ScratchSources& sources) {
  Preferences generous = preferences;
  generous.workspace_bytes = std::max(preferences.workspace_bytes, Scratch::offer(sources.cap));
  const std::optional<Plan> best = choose(problem, context.device(), generous);
  const std::int64_t bytes = best ? scratch_bytes(*best, problem) : 0;
  if (bytes <= preferences.workspace_bytes) return {best, sources.workspace};

  // A repacking plan has beaten those that work in place already.
  const double good_enough = least_gain * best->cycles;
  const std::optional<Plan> modest =
      best->repack.copies() ? choose_repacking(problem, context.device(), preferences, good_enough)
                            : choose_in_place(problem, context.device(), preferences);
  if (modest && modest->cycles <= good_enough && (best->drifts || !modest->drifts))
    return {modest, sources.workspace};

  if (Scratch::Lease lease = context.scratch().lend(bytes, sources.stream, sources.cap)) {
    void* const data = lease->data;
    return {best, data, std::move(lease)};
  }
  return {choose(problem, context.device(), preferences), sources.workspace};
}

}  // namespace tgblas
