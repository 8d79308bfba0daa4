#include "select/choose.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <utility>

#include "core/alignment.hpp"
#include "kernels/split_k/partial_sums.hpp"
#include "select/cost_model.hpp"
#include "select/repack_plans.hpp"
#include "select/row_kinds.hpp"
#include "select/skinny_plans.hpp"
#include "select/summation.hpp"
#include "select/tiny_plans.hpp"

namespace tgblas {
namespace {

// The kernels of older chips have code for later ones only so that they can be tested there.
bool is_superseded(const GemmConfig& config, const DeviceFacts& device) {
  const bool has_sm90_form = config.form == Form::skinny || config.family == Family::tiny;
  if (has_sm90_form && (config.arch == 90) != (device.arch == 90)) return true;
  if (config.form == Form::skinny) return config.arch < 80 && device.arch >= 80;
  if (config.family == Family::volta) return device.arch >= 75;
  return config.family == Family::mma_sync && config.arch < 80 && device.arch >= 80;
}

// When C is too small to fill the chip, cuBLAS splits K, and so drifts less. We must not be worse.
int splits_against_drift(const Problem& problem, const DeviceFacts& device) {
  constexpr double outputs_per_sm = 128 * 256;
  if (!drift_would_show(problem)) return 1;
  const double outputs =
      static_cast<double>(problem.m) * static_cast<double>(problem.n) * static_cast<double>(problem.batch);
  if (outputs >= device.sm_count * outputs_per_sm) return 1;
  return static_cast<int>(ceil_div<std::int64_t>(problem.k, longest_unnoticed_sum(problem)));
}

bool is_eligible(const Kernel& kernel, const Problem& problem, const DeviceFacts& device,
                 std::string_view forced) {
  if (forced.empty() ? is_superseded(kernel.config, device) : !matches(kernel, forced)) return false;
  return accepts(kernel, problem) && runs_on(kernel, device);
}

// Accuracy comes before time.
bool is_better(bool drifts, double cycles, const Plan& best) {
  return best.kernel == nullptr || (drifts == best.drifts ? cycles < best.cycles : best.drifts);
}

// A gathering block is alone on its SM, and may be too slow to stream a long operand. Lockstep rows may then
// compete, unless they would be allowed half sums. Their estimates hold only where cp.async can copy.
bool is_plain_stream(const Problem& problem) {
  const std::int64_t short_side = std::min(problem.m, problem.n);
  const auto suits_cp_async = [](const Operand& operand) {
    return lines_aligned(operand.data, 2 * operand.ld, 4);
  };
  return short_side > 16 && short_side <= 64 && problem.k >= 1024 && problem.batch == 1 &&
         suits_cp_async(problem.a) && suits_cp_async(problem.b) && !problem.fusion.is_elaborate() &&
         problem.compute != Compute::f16;
}

struct Hopeful {
  float cycles;
  const Kernel* kernel;
  Clusters clusters;
};

struct Hopefuls {
  static constexpr std::size_t most_hopper_tiles = 24;
  std::array<Hopeful, 2 * most_hopper_tiles> room;
  std::size_t count = 0;
};

// Rows that can serve any shape are tried kind by kind, and the first kind that has a plan is nearly always
// the fastest of them. Those made for certain shapes compete with that plan. A program with ever new shapes
// searches in every call, so only the rows that have a chance are asked in full.
class Search {
 public:
  Search(const Problem& problem, const DeviceFacts& device, const Preferences& preferences)
      : problem_(&problem),
        device_(&device),
        preferences_(&preferences),
        sm_count_(preferences.sm_count_target > 0 ? std::min(preferences.sm_count_target, device.sm_count)
                                                  : device.sm_count),
        splits_against_drift_(splits_against_drift(problem, device)),
        model_(problem, device, sm_count_, costs_of(preferences)),
        summation_(fixed_summation()) {}

  std::optional<Plan> run() {
    search();
    return best_.kernel != nullptr ? std::optional(best_) : std::nullopt;
  }

 private:
  void search() {
    const std::int64_t short_side = std::min(problem_->m, problem_->n);
    const bool is_forced = !preferences_->kernel.empty();
    const bool is_small = short_side <= 64 && problem_->k <= (problem_->batch > 1 ? 128 : 64);
    if ((is_forced || is_small) && try_tiny()) return;
    if (is_forced || problem_->k <= (short_side <= 16 ? 128 : short_side <= 256 ? 64 : 32))
      try_all(Kind::direct);
    if (is_forced || short_side <= 128) {
      const bool streams = try_all(Kind::skinny_hopper);
      if (!streams) try_all(Kind::skinny_lockstep);
      if (!streams && (is_forced || short_side <= 40)) try_all(Kind::gemv);
      if (streams && skinny_is_unrivalled(*problem_)) return;
    }
    if (try_hopeful()) return;
    if (!try_gathering() || is_plain_stream(*problem_)) try_all(Kind::lockstep);
    if (is_forced || small_has_chance(*problem_, sm_count_)) try_all(Kind::small);
  }

  // Sums of integers are exact in any order.
  [[nodiscard]] std::optional<Summation> fixed_summation() const {
    if (!problem_->batch_invariant || problem_->compute == Compute::i32) return {};
    const Kernel* best = nullptr;
    for (const Kind kind : {Kind::gathering, Kind::lockstep}) {
      for (const Kernel* kernel : rows_of(kind, *problem_)) {
        if (!can_set_summation(kernel->config) ||
            !is_eligible(*kernel, *problem_, *device_, preferences_->kernel))
          continue;
        if (best == nullptr ||
            merit_for_summation(*kernel, *problem_) > merit_for_summation(*best, *problem_))
          best = kernel;
      }
    }
    return best != nullptr ? std::optional(summation_of(*best, *problem_)) : std::nullopt;
  }

  [[nodiscard]] bool sums_in_order(const Kernel& kernel) const {
    return !summation_ || summation_of(kernel, *problem_) == *summation_;
  }

  [[nodiscard]] bool can_use(const Kernel& kernel) const {
    const GemmConfig& config = kernel.config;
    const bool has_chance = config.form == Form::skinny     ? skinny_has_chance(config, *problem_)
                            : config.family == Family::tiny ? tiny_has_chance(config, *problem_)
                                                            : true;
    return (has_chance || !preferences_->kernel.empty()) && sums_in_order(kernel) &&
           is_eligible(kernel, *problem_, *device_, preferences_->kernel);
  }

  // Each split of K starts its sums afresh, so enough of them bound the drift of any row.
  [[nodiscard]] int fewest_splits(const Kernel& kernel) const {
    return may_drift(kernel) ? splits_against_drift_ : 1;
  }

  [[nodiscard]] bool has_accurate_plan() const { return best_.kernel != nullptr && !best_.drifts; }

  [[nodiscard]] bool is_worth_trying(double hope) const {
    return !has_accurate_plan() || 1.03 * hope < best_.cycles;
  }

  // Tells whether the row has a plan that does not drift. So do those that try a whole kind.
  bool try_row(const Kernel& kernel, Clusters clusters = Clusters::any) {
    bool found = false;
    const Schedules schedules(kernel, *problem_, *device_, sm_count_, preferences_->workspace_bytes,
                              clusters);
    model_.estimate(kernel, schedules, [&](const Schedule& schedule, double cycles) {
      const bool drifts = schedule.splits * schedule.cluster.k < fewest_splits(kernel);
      found = found || !drifts;
      if (!is_better(drifts, cycles, best_)) return;
      best_.kernel = &kernel;
      best_.schedule = schedule;
      best_.cycles = cycles;
      best_.drifts = drifts;
    });
    return found;
  }

  bool try_all(Kind kind) {
    bool found = false;
    for (const Kernel* kernel : rows_of(kind, *problem_)) {
      if (can_use(*kernel)) found = try_row(*kernel) || found;
    }
    return found;
  }

  // Tells whether no other kind has a chance.
  bool try_tiny() {
    const auto [shortest, longest] = std::minmax({problem_->m, problem_->n, problem_->k});
    const bool fills_chip = longest <= 32 && problem_->batch > std::int64_t{8} * sm_count_;
    const bool found = try_all(Kind::tiny);
    if (fills_chip && shortest > 16) try_all(Kind::direct);  // A warp's tile is then mostly full.
    if (found && fills_chip && shortest > 8 && preferences_->kernel.empty()) return true;
    return (try_all(Kind::tiny_simt) || found) && fills_chip;
  }

  [[nodiscard]] bool may_split() const { return can_split(*problem_) && preferences_->workspace_bytes > 0; }

  // The rows of a hopper kernel differ only in width, and one of them is enough.
  static const Kernel& narrowed_row(const KernelLanes& kernels, Lanes narrowing, int lane) {
    return *kernels.widest[lane][static_cast<int>(narrowing[lane])];
  }

  bool try_gathering() {
    if (!preferences_->kernel.empty()) return try_all(Kind::gathering);
    bool found = false;
    std::optional<Form> form;
    bool is_taken = false;  // by all the rows of that form, or by none
    for (const KernelLanes& kernels : kernels_of(Kind::gathering, *problem_)) {
      const Lanes narrowing = model_.hopper().best_narrowing(kernels, sm_count_, may_split());
      for (int lane = 0; lane < kernels.count; ++lane) {
        const Kernel& kernel = narrowed_row(kernels, narrowing, lane);
        if (std::exchange(form, kernel.config.form) != kernel.config.form)
          is_taken = is_eligible(kernel, *problem_, *device_, {});
        if (is_taken && sums_in_order(kernel)) found = try_row(kernel) || found;
      }
    }
    return found;
  }

  // The tiled hopper rows have many schedules each, so only the most hopeful few are tried.
  bool try_hopeful() {
    if (!preferences_->kernel.empty()) return try_all(Kind::hopper);
    const std::span rows = rows_of(Kind::hopper, *problem_);
    if (rows.empty() || !is_eligible(*rows.front(), *problem_, *device_, {})) return false;

    constexpr std::size_t shortlist = 5;
    constexpr float late_handicap = 1.08F;  // The first few may all need a wave more than was hoped.
    Hopefuls hopefuls;                      // NOLINT(*-member-init)
    add_hopefuls(hopefuls, Clusters::up_to_two, sm_count_);
    const int in_fours = usable_sms(*device_, sm_count_, {2, 2});
    if (sm_count_ == device_->sm_count && in_fours > 0 && model_.hopper().suits_fours())
      add_hopefuls(hopefuls, Clusters::of_four, in_fours);
    for (std::span left(hopefuls.room.data(), hopefuls.count); !left.empty(); left = left.subspan(1)) {
      std::iter_swap(left.begin(), std::ranges::min_element(left, {}, &Hopeful::cycles));
      const bool is_late = hopefuls.count - left.size() >= shortlist && !doubts_hopes();
      if (!is_worth_trying(left.front().cycles * (is_late ? late_handicap : 1))) break;
      try_row(*left.front().kernel, left.front().clusters);
    }
    return has_accurate_plan();
  }

  void add_hopefuls(Hopefuls& hopefuls, Clusters clusters, int sms) const {
    const HopperModel& model = model_.hopper();
    const bool is_brief = model.is_brief(sm_count_);
    const int cluster_size = clusters == Clusters::of_four ? 4 : 2;
    for (const KernelLanes& kernels : kernels_of(Kind::hopper, *problem_)) {
      const Lanes narrowing = model.best_narrowing(kernels, sms, may_split());
      const Lanes hopes =
          model.hope(kernels, narrowing, cluster_size, sms, may_split(), splits_against_drift_);
      for (int lane = 0; lane < kernels.count; ++lane) {
        const Kernel& kernel = narrowed_row(kernels, narrowing, lane);
        const bool has_chance = (!is_brief || kernels.narrower_rows[lane] == 0) &&
                                (kernels.turned[lane] == 0 || model.suits_turning());
        if (has_chance && is_worth_trying(hopes[lane]) && sums_in_order(kernel))
          hopefuls.room.at(hopefuls.count++) = {hopes[lane], &kernel, clusters};
      }
    }
  }

  // A hope counts on every SM, which many splits in clusters do not fill.
  [[nodiscard]] bool doubts_hopes() const {
    constexpr int many_splits = 8;
    return !has_accurate_plan() ||
           (best_.kernel->config.form != Form::skinny && best_.schedule.splits >= many_splits);
  }

  const Problem* problem_;
  const DeviceFacts* device_;
  const Preferences* preferences_;

  int sm_count_;
  int splits_against_drift_;
  CostModel model_;
  std::optional<Summation> summation_;
  Plan best_;  // with no kernel, until there is one
};

}  // namespace

std::optional<Plan> choose(const Problem& problem, const DeviceFacts& device,
                           const Preferences& preferences) {
  const std::optional<Plan> in_place = choose_in_place(problem, device, preferences);
  if (problem.c_interleave != Interleave::none) return in_place;  // The copies know only plain orders.
  const double to_beat =
      in_place && !in_place->drifts ? in_place->cycles : std::numeric_limits<double>::infinity();
  const std::optional<Plan> repacking = choose_repacking(problem, device, preferences, to_beat);
  if (!repacking) return in_place;
  return !in_place || is_better(repacking->drifts, repacking->cycles, *in_place) ? repacking : in_place;
}

std::optional<Plan> choose_in_place(const Problem& problem, const DeviceFacts& device,
                                    const Preferences& preferences) {
  return Search(problem, device, preferences).run();
}

// There is one tile for each type, so this only picks tensor cores over none.
const Kernel* choose_for_groups(const Problem& sample, const DeviceFacts& device,
                                const Preferences& preferences) {
  const Kernel* best = nullptr;
  for (const Kernel* kernel : rows_of(Kind::grouped, sample)) {
    if (!is_eligible(*kernel, sample, device, preferences.kernel)) continue;
    if (best == nullptr || best->config.family == Family::simt) best = kernel;
  }
  return best;
}

}  // namespace tgblas
