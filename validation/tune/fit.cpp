// Usage: fit TIMES.csv
// Tells how well the selector does on the times that the sweep measured, and where it does worst.
// Then it fits the cost model's constants to them. It needs no GPU.
#include <algorithm>
#include <bit>
#include <cmath>
#include <functional>
#include <iostream>

#include "select/cost_model.hpp"
#include "times.hpp"

namespace tgblas::validation {
namespace {

constexpr double cycles_per_second = 1.755e9;

// The time lost by wrong choices is what matters. The error of the estimates keeps the constants
// meaningful, so that they hold for shapes that were not timed.
constexpr double weight_of_error = 0.6;

// Plans whose estimates are this close count as about equally likely to be chosen.
constexpr double doubt = 0.02;

// For each constant that moves by a factor of e, so that none drifts far for a small gain.
constexpr double price_of_change = 4e-4;

using CostList = std::array<float, sizeof(Costs) / sizeof(float)>;

double fastest(const TimedProblem& timed) {
  return std::ranges::min(timed.plans, {}, &TimedPlan::seconds).seconds;
}

// Both parts are logarithms of ratios.
double misfit(const TimedProblem& timed, const DeviceFacts& device, const Costs& costs) {
  const CostModel model(timed.problem, device, device.sm_count, costs);
  const double best = fastest(timed);
  double errors = 0;
  double weights = 0;
  double losses = 0;
  double chances = 0;
  for (const TimedPlan& timed_plan : timed.plans) {
    const double speed = best / timed_plan.seconds;
    const double loss = -std::log(speed);
    const double estimate = std::log(model.cycles(*timed_plan.plan.kernel, timed_plan.plan.schedule) /
                                     (best * cycles_per_second));
    const double weight = speed * speed * speed * speed;
    errors += weight * std::sqrt((estimate - loss) * (estimate - loss) + doubt * doubt);
    weights += weight;
    const double chance = std::exp(-estimate / doubt);
    losses += chance * loss * (1 + 10 * loss);  // One bad choice is worse than several slight ones.
    chances += chance;
  }
  return losses / chances + weight_of_error * errors / weights;
}

// Coordinate descent, by ever smaller factors.
CostList fit_costs(Times times) {
  for (TimedProblem& timed : times.problems) std::erase_if(timed.plans, std::mem_fn(&TimedPlan::repacks));
  std::erase_if(times.problems, [](const TimedProblem& timed) { return timed.plans.empty(); });
  const auto start = std::bit_cast<CostList>(fitted_costs);
  const auto total_misfit = [&](const CostList& list) {
    double sum = 0;
    for (const TimedProblem& timed : times.problems)
      sum += misfit(timed, times.device, std::bit_cast<Costs>(list));
    sum /= static_cast<double>(times.problems.size());
    for (std::size_t i = 0; i < list.size(); ++i)
      sum += price_of_change * std::pow(std::log(list.at(i) / start.at(i)), 2);
    return sum;
  };
  CostList best = start;
  double least = total_misfit(best);
  std::cout << "The misfit of Costs is " << least;
  for (int pass = 0; pass < 30; ++pass) {
    const auto step = static_cast<float>(1 + 0.3 * std::pow(0.9, pass));
    for (std::size_t i = 0; i < 2 * best.size(); ++i) {
      CostList trial = best;
      trial.at(i / 2) *= i % 2 == 0 ? step : 1 / step;

      if (const double value = total_misfit(trial); value < least) {
        best = trial;
        least = value;
      }
    }
  }
  std::cout << ", and " << least << " with these:\n";
  return best;
}

void judge_choices(const Times& times) {
  double logarithms = 0;
  int judged = 0;
  for (const TimedProblem& timed : times.problems) {
    const std::optional<Plan> plan =
        choose(timed.problem, times.device, {.workspace_bytes = sweep_scratch_bytes});
    const auto chosen = std::ranges::find_if(timed.plans, [&](const TimedPlan& rival) {
      if (!plan || rival.repacks != plan->repack.copies()) return false;
      return rival.repacks || (rival.plan.kernel == plan->kernel && rival.plan.schedule == plan->schedule);
    });
    if (chosen == timed.plans.end()) continue;
    const TimedPlan best = std::ranges::min(timed.plans, {}, &TimedPlan::seconds);
    if (chosen->seconds > 1.08 * best.seconds) {
      std::cout << timed.name << ": " << plan->kernel->name << " takes " << chosen->seconds * 1e6 << " us, "
                << best.plan.kernel->name << ' ' << best.seconds * 1e6 << ", cuBLAS "
                << timed.cublas_seconds * 1e6 << '\n';
    }
    logarithms += std::log(best.seconds / chosen->seconds);
    ++judged;
  }
  std::cout << "In the " << judged << " of " << times.problems.size()
            << " cases where the chosen plan was timed, it has " << std::exp(logarithms / judged)
            << " of the best one's speed.\n";
}

}  // namespace
}  // namespace tgblas::validation

int main(int count, char** words) {
  namespace tune = tgblas::validation;
  try {
    if (count != 2) throw std::runtime_error("usage: fit TIMES.csv");
    const tune::Times times = tune::read_times(words[1]);
    tune::judge_choices(times);
    for (const float constant : tune::fit_costs(times)) std::cout << ' ' << constant;
    std::cout << '\n';
    return 0;
  } catch (const std::exception& error) {
    std::cerr << "fit: " << error.what() << '\n';
    return 2;
  }
}
