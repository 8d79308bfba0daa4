// Usage: fit TIMES.csv
// Tells how well the selector does on the times that the sweep measured, and where it does worst.
// Then it fits HopperCosts to them. It needs no GPU.
#include <algorithm>
#include <bit>
#include <cmath>
#include <iostream>

#include "select/cost_model.hpp"
#include "times.hpp"

namespace tgblas::validation {
namespace {

constexpr double cycles_per_second = 1.755e9;

// An error that all of a problem's plans share changes no choice among them, only that of the family.
constexpr double shared_error_forgiven = 0.6;

using CostList = std::array<float, sizeof(HopperCosts) / sizeof(float)>;

double fastest(const TimedProblem& timed) {
  return std::ranges::min(timed.plans, {}, &TimedPlan::seconds).seconds;
}

// The mean error of the logarithms, in which the fastest plans count most.
double misfit(const TimedProblem& timed, const DeviceFacts& device, const HopperCosts& costs) {
  const HopperModel model(timed.problem, costs);
  const double best = fastest(timed);
  const auto weight = [&](const TimedPlan& plan) { return std::pow(best / plan.seconds, 4); };
  std::vector<double> errors;
  double shared = 0;
  double weights = 0;
  for (const TimedPlan& timed_plan : timed.plans) {
    const Plan& plan = timed_plan.plan;
    const double cycles =
        model.cycles(*plan.kernel, plan.schedule, usable_sms(device, device.sm_count, plan.schedule.cluster));
    errors.push_back(std::log(cycles / (timed_plan.seconds * cycles_per_second)));
    shared += weight(timed_plan) * errors.back();
    weights += weight(timed_plan);
  }
  double sum = 0;
  for (std::size_t i = 0; i < errors.size(); ++i) {
    const double error = errors[i] - shared_error_forgiven * shared / weights;
    // A plan that is slower than expected gets chosen, so that error is the worse.
    sum += weight(timed.plans[i]) * std::sqrt(error * error + 0.0009) * (error < 0 ? 1.3 : 1);
  }
  return sum / weights;
}

// Coordinate descent, by ever smaller factors.
CostList fit_costs(Times times) {
  for (TimedProblem& timed : times.problems) {
    std::erase_if(timed.plans, [](const TimedPlan& timed_plan) {
      const GemmConfig& config = timed_plan.plan.kernel->config;
      return timed_plan.repacks || config.family != Family::hopper || config.form == tgblas::Form::skinny;
    });
  }
  std::erase_if(times.problems, [](const TimedProblem& timed) { return timed.plans.empty(); });
  const auto total_misfit = [&](const CostList& list) {
    double sum = 0;
    for (const TimedProblem& timed : times.problems)
      sum += misfit(timed, times.device, std::bit_cast<HopperCosts>(list));
    return sum / static_cast<double>(times.problems.size());
  };
  auto best = std::bit_cast<CostList>(HopperCosts{});
  double least = total_misfit(best);
  std::cout << "The misfit of HopperCosts is " << least;
  for (int pass = 0; pass < 90; ++pass) {
    const auto step = static_cast<float>(1 + 0.25 * std::pow(0.96, pass));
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
