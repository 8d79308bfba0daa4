#include "rivals.hpp"

#include <algorithm>
#include <map>

#include "core/check.hpp"
#include "select/cost_model.hpp"
#include "select/repack_plans.hpp"

namespace tgblas::validation {
namespace {

// Times the best estimate among kernels of the same kind, and among all.
constexpr double slowest_of_its_kind = 2.0;
constexpr double slowest_of_all = 2.5;

// Of the best estimates. Hundreds of tiled hopper plans are close to each other.
constexpr int most_of_a_row = 3;
constexpr int most_of_a_kind = 21;

DataType type_of(Element element, bool complex) {
  switch (element) {
    case Element::f16:
      return DataType::f16;
    case Element::bf16:
      return DataType::bf16;
    case Element::f32:
      return complex ? DataType::c32 : DataType::f32;
    case Element::f64:
      return complex ? DataType::c64 : DataType::f64;
    case Element::i8:
      return complex ? DataType::ci8 : DataType::i8;
    default:
      return DataType::i32;
  }
}

tgblas::Compute compute_of(const Types& types) {
  using enum tgblas::Compute;
  if (types.sum == Element::f64) return types.complex ? c64 : f64;
  if (types.sum == Element::i32) return i32;
  if (types.sum == Element::f16) return f16;
  if (types.complex) return c32;
  return types.compute == Compute::tf32 ? tf32 : f32;
}

const void* one_of(Element sum) {
  static constexpr Half half{0x3c00};
  static constexpr std::int32_t integer = 1;
  static constexpr tgblas::Complex<float> single{1, 0};
  static constexpr tgblas::Complex<double> wide{1, 0};
  if (sum == Element::f16) return &half;
  if (sum == Element::i32) return &integer;
  return sum == Element::f64 ? static_cast<const void*>(&wide) : &single;
}

}  // namespace

Problem problem_of(const Case& gemm, Pointers pointers) {
  static constexpr tgblas::Complex<double> zero{};
  const Types& types = gemm.types;
  Problem problem{.m = gemm.m(),
                  .n = gemm.n(),
                  .k = gemm.k(),
                  .a = {pointers.a,
                        gemm.a.ld,
                        gemm.a.transposed() ? Major::crosswise : Major::congruous,
                        false,
                        {gemm.a.stride()}},
                  .b = {pointers.b,
                        gemm.b.ld,
                        gemm.b.transposed() ? Major::congruous : Major::crosswise,
                        false,
                        {gemm.b.stride()}},
                  .c = pointers.c,
                  .ldc = gemm.c.ld,
                  .scalars = {one_of(types.sum), &zero},
                  .input = type_of(types.input, types.complex),
                  .output = type_of(types.output, types.complex),
                  .compute = compute_of(types),
                  .batch = gemm.batch(),
                  .pointer_arrays = gemm.entry_point.takes_arrays(),
                  .c_entries = {gemm.c.stride()}};
  straighten_vectors(problem);
  return problem;
}

std::vector<TimedPlan> rival_plans(const Problem& problem, const DeviceFacts& device) {
  const Preferences preferences{.workspace_bytes = sweep_scratch_bytes};
  const Plan chosen = choose(problem, device, preferences).value();
  const auto kind_of = [](const Plan& plan) {
    return std::pair{plan.kernel->config.family, plan.kernel->config.form};
  };

  const CostModel model(problem, device, device.sm_count);
  std::vector<TimedPlan> plans;
  std::map<std::pair<Family, tgblas::Form>, double> best_of_kind;
  for (const Kernel& kernel : kernel_table()) {
    if (kernel.config.arch < 90 &&
        (kernel.config.form == tgblas::Form::skinny || kernel.config.family == Family::tiny))
      continue;  // sm_90 has its own.
    if (kernel.config.grouped || !accepts(kernel, problem) || !runs_on(kernel, device)) continue;
    for (const Schedule& schedule :
         Schedules(kernel, problem, device, device.sm_count, sweep_scratch_bytes)) {
      const Plan plan{.kernel = &kernel, .schedule = schedule, .cycles = model.cycles(kernel, schedule)};
      double& best = best_of_kind.try_emplace(kind_of(plan), plan.cycles).first->second;
      best = std::min(best, plan.cycles);
      plans.push_back({plan});
    }
  }
  std::erase_if(plans, [&](const TimedPlan& rival) {
    const GemmConfig& config = rival.plan.kernel->config;
    if (config.form == tgblas::Form::gathering &&
        best_of_kind.contains({Family::hopper, tgblas::Form::tiled}))
      return true;
    return rival.plan.cycles >
           std::min(slowest_of_its_kind * best_of_kind[kind_of(rival.plan)], slowest_of_all * chosen.cycles);
  });
  std::ranges::sort(plans, {}, [](const TimedPlan& rival) { return rival.plan.cycles; });
  std::map<const Kernel*, int> of_row;
  std::map<std::pair<Family, tgblas::Form>, int> of_kind;
  std::erase_if(plans, [&](const TimedPlan& rival) {
    return ++of_row[rival.plan.kernel] > most_of_a_row || ++of_kind[kind_of(rival.plan)] > most_of_a_kind;
  });
  if (const std::optional<Plan> repacking = choose_repacking(problem, device, preferences))
    plans.push_back({*repacking, true});

  const auto found = std::ranges::find_if(plans, [&](const TimedPlan& rival) { return rival.is(chosen); });
  if (found == plans.end()) {
    plans.insert(plans.begin(), {chosen, chosen.repack.copies()});
  } else {
    std::iter_swap(plans.begin(), found);
  }
  return plans;
}

}  // namespace tgblas::validation
