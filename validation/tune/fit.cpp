#include "fit.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace tgblas::validation {
namespace {

constexpr double cycles_per_second = 1.755e9;

// Most of an error that all of a problem's plans share is forgiven: it changes no choice.
constexpr double shared_error_forgiven = 0.85;

double estimate(const Problem& problem, const Plan& plan, const DeviceFacts& device,
                const HopperCosts& costs) {
  return hopper_cycles(*plan.kernel, plan.schedule, problem,
                       usable_sms(device, device.sm_count, plan.schedule.cluster), costs);
}

double fastest(const TimedProblem& timed) {
  return std::ranges::min(timed.plans, {}, &TimedPlan::seconds).seconds;
}

// The mean error of the logarithms, in which the fastest plans count most.
double misfit(const TimedProblem& timed, const DeviceFacts& device, const HopperCosts& costs) {
  const double best = fastest(timed);
  const auto weight = [&](const TimedPlan& plan) { return best * best / (plan.seconds * plan.seconds); };
  std::vector<double> errors;
  double shared = 0;
  double weights = 0;
  for (const TimedPlan& plan : timed.plans) {
    errors.push_back(
        std::log(estimate(timed.problem, plan.plan, device, costs) / (plan.seconds * cycles_per_second)));
    shared += weight(plan) * errors.back();
    weights += weight(plan);
  }
  double sum = 0;
  for (std::size_t i = 0; i < errors.size(); ++i) {
    sum += weight(timed.plans[i]) * std::hypot(errors[i] - shared_error_forgiven * shared / weights, 0.02);
  }
  return sum / weights;
}

}  // namespace

// Coordinate descent, by ever smaller factors.
HopperCosts fit_costs(const std::vector<TimedProblem>& problems, const DeviceFacts& device) {
  const auto total_misfit = [&](const CostList& list) {
    double sum = 0;
    for (const TimedProblem& timed : problems) sum += misfit(timed, device, std::bit_cast<HopperCosts>(list));
    return sum;
  };
  auto best = std::bit_cast<CostList>(HopperCosts{});
  double least = total_misfit(best);
  for (int pass = 0; pass < 60; ++pass) {
    const double step = 1 + 0.2 * std::pow(0.95, pass);
    for (std::size_t i = 0; i < 2 * best.size(); ++i) {
      CostList trial = best;
      trial.at(i / 2) *= i % 2 == 0 ? step : 1 / step;
      if (const double value = total_misfit(trial); value < least) {
        best = trial;
        least = value;
      }
    }
  }
  return std::bit_cast<HopperCosts>(best);
}

double share_of_best(const std::vector<TimedProblem>& problems, const DeviceFacts& device,
                     const HopperCosts& costs) {
  double logarithms = 0;
  for (const TimedProblem& timed : problems) {
    const auto chosen = std::ranges::min_element(timed.plans, {}, [&](const TimedPlan& plan) {
      return estimate(timed.problem, plan.plan, device, costs);
    });
    logarithms += std::log(fastest(timed) / chosen->seconds);
  }
  return std::exp(logarithms / static_cast<double>(problems.size()));
}

}  // namespace tgblas::validation
