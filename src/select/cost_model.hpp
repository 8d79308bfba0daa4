// How long a plan will take, in cycles of an SM.
#pragma once

#include "core/device.hpp"
#include "select/candidates.hpp"
#include "select/direct_plans.hpp"
#include "select/gemv_plans.hpp"
#include "select/hopper_row_cost.hpp"
#include "select/repack_plans.hpp"
#include "select/skinny_cost.hpp"
#include "select/small_plans.hpp"
#include "select/tiny_cost.hpp"

namespace tgblas {

// Fitted by validation/tune, which lists their headers in this order. docs/performance.md says to what.
struct Costs {
  HopperCosts hopper;
  SkinnyCosts skinny;
  TinyCosts tiny;
  SmallCosts small;
  DirectCosts direct;
  GemvCosts gemv;
  RepackCosts repack;
};

inline constexpr Costs fitted_costs;

constexpr const Costs& costs_of(const Preferences& preferences) {
  return preferences.costs != nullptr ? *preferences.costs : fitted_costs;
}

// For tiled rows of the families that share the lockstep loop, from data sheets.
double lockstep_cycles(const KernelRow& kernel, const Schedule& schedule, const Problem& problem,
                       const DeviceFacts& device, int sm_count);

// For the plans of one problem.
class CostModel {
 public:
  CostModel(const Problem& problem, const DeviceFacts& device, int sm_count,
            const Costs& costs = fitted_costs)
      : problem_(&problem),
        device_(&device),
        sm_count_(sm_count),
        costs_(&costs),
        hopper_(problem, device, costs.hopper) {}

  [[nodiscard]] const HopperModel& hopper() const { return hopper_; }

  [[nodiscard]] double cycles(const KernelRow& kernel, const Schedule& schedule) const {
    const GemmConfig& config = kernel.config;
    if (config.family == Family::tiny)
      return tiny_cycles(config, schedule, *problem_, *device_, sm_count_, costs_->tiny);
    if (config.form == Form::small)
      return small_cycles(config, schedule, *problem_, *device_, sm_count_, costs_->small);
    if (config.form == Form::direct)
      return direct_cycles(config, schedule, *problem_, *device_, sm_count_, costs_->direct);
    if (config.form == Form::gemv)
      return gemv_cycles(config, schedule, *problem_, *device_, sm_count_, costs_->gemv);
    // No chip without clusters has been timed, so their skinny rows are estimated like the tiled ones.
    if (config.form == Form::skinny && config.arch >= 90)
      return skinny_cycles(kernel, schedule, *problem_, *device_, sm_count_, costs_->skinny);
    if (config.family == Family::hopper)
      return HopperRowModel(hopper_, kernel)
          .cycles(schedule, usable_sms(*device_, sm_count_, schedule.cluster));
    return lockstep_cycles(kernel, schedule, *problem_, *device_, sm_count_);
  }

  // Calls `visit` with each schedule and its cycles.
  template <class Visit>
  void estimate(const KernelRow& kernel, const Schedules& schedules, const Visit& visit) const {
    if (kernel.config.family != Family::hopper || kernel.config.form == Form::skinny) {
      for (const Schedule& schedule : schedules) visit(schedule, cycles(kernel, schedule));
      return;
    }
    const HopperRowModel row(hopper_, kernel);
    for (const Schedule& schedule : schedules)
      visit(schedule, row.cycles(schedule, usable_sms(*device_, sm_count_, schedule.cluster)));
  }

 private:
  const Problem* problem_;
  const DeviceFacts* device_;
  int sm_count_;
  const Costs* costs_;
  HopperModel hopper_;
};

}  // namespace tgblas
