#include "misfit.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace tgblas::validation {
namespace {

// The time lost by wrong choices is what matters. The errors of the estimates keep the constants meaningful,
// so that they hold for shapes that were not timed. One that all the plans of a problem share does least
// harm.
constexpr double weight_of_spread = 0.8;
constexpr double weight_of_bias = 0.2;

// Plans whose estimates are this close count as about equally likely to be chosen.
constexpr double doubt = 0.02;

// One bad choice is worse than several slight ones, and worst where it puts us behind cuBLAS.
double regret(double seconds, double best, double cublas) {
  const double loss = std::log(seconds / best);
  const double behind = seconds > cublas ? std::log(seconds / std::max(best, cublas)) : 0;
  return loss * (1 + 10 * loss) + behind * (1 + 30 * behind);
}

// As if the selector asked about every plan, and were unsure of its estimates. This changes smoothly with
// the constants, and so shows a fit the way.
double misfit_of_estimates(const TimedProblem& timed, const Costs& costs) {
  const CostModel model(timed.problem, timed.device, timed.device.sm_count, costs);
  double best = std::numeric_limits<double>::infinity();
  for (const TimedPlan& rival : timed.plans) best = rival.repacks ? best : std::min(best, rival.seconds);
  double errors = 0;
  double squares = 0;
  double weights = 0;
  double regrets = 0;
  double chances = 0;
  for (const TimedPlan& rival : timed.plans) {
    if (rival.repacks) continue;  // Its estimate takes a search.
    const double estimate = model.cycles(*rival.plan.kernel, rival.plan.schedule) / cycles_per_second;
    const double speed = best / rival.seconds;
    const double error = std::log(estimate / rival.seconds);
    const double weight = speed * speed * speed * speed;
    errors += weight * error;
    squares += weight * error * error;
    weights += weight;
    const double chance = std::pow(best / estimate, 1 / doubt);
    regrets += chance * regret(rival.seconds, best, timed.cublas_seconds);
    chances += chance;
  }
  if (weights == 0) return 0;
  const double bias = errors / weights;
  const double spread = std::sqrt(squares / weights - bias * bias + doubt * doubt);
  return regrets / chances + weight_of_spread * spread + weight_of_bias * std::abs(bias);
}

// The real search skips most plans. One that the sweep skipped is taken to be worse than what it began with.
double misfit_of_choice(const TimedProblem& timed, const Costs& costs) {
  const double best = fastest_plan(timed).seconds;
  const TimedPlan* const chosen = chosen_plan(timed, costs);
  const double untimed = 1.02 * std::max(timed.plans.front().seconds, 1.04 * best);
  return regret(chosen != nullptr ? chosen->seconds : untimed, best, timed.cublas_seconds);
}

}  // namespace

const TimedPlan* chosen_plan(const TimedProblem& timed, const Costs& costs) {
  const std::optional<Plan> plan =
      choose(timed.problem, timed.device, {.workspace_bytes = sweep_scratch_bytes, .costs = &costs});
  if (!plan) return nullptr;
  const auto found =
      std::ranges::find_if(timed.plans, [&](const TimedPlan& rival) { return rival.is(*plan); });
  return found != timed.plans.end() ? &*found : nullptr;
}

const TimedPlan& fastest_plan(const TimedProblem& timed) {
  return *std::ranges::min_element(timed.plans, {}, &TimedPlan::seconds);
}

double misfit(const TimedProblem& timed, const Costs& costs) {
  return misfit_of_estimates(timed, costs) + misfit_of_choice(timed, costs) / 2;
}

}  // namespace tgblas::validation
