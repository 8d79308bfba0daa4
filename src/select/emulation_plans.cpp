#include "select/emulation_plans.hpp"

#include <algorithm>
#include <cmath>

#include "kernels/split_k/partial_sums.hpp"
#include "select/row_kinds.hpp"

namespace tgblas {
namespace {

// Below this, a plain sum has rounded too few times to be as far off as the parts are.
constexpr int shortest_emulated_sum = 256;

// Measured on an H200.
constexpr double launch_cycles = 3500;
constexpr double multiply_adds_per_cycle = 1750;  // of bf16
constexpr double cycles_per_stage = 120;
constexpr double loaded_bytes_per_cycle = 3200;  // by all SMs, from L2
constexpr double stored_bytes_per_cycle = 30;    // by one
constexpr double second_launch_cycles = 2000;
constexpr double partial_bytes_per_cycle = 550;

double cycles_of(const Shape& tile, const Schedule& schedule, const Problem& problem) {
  constexpr int products = 6;
  const Shape& cluster = schedule.cluster;
  const auto count = [](std::int64_t length, std::int64_t part) {
    return static_cast<double>(ceil_div(length, part));
  };
  const double tiles = count(problem.m, tile.m * cluster.m) * count(problem.n, tile.n * cluster.n) *
                       cluster.m * cluster.n * static_cast<double>(problem.batch) * schedule.splits;
  const double multiply = products * tile.m * tile.n * tile.k / multiply_adds_per_cycle + cycles_per_stage;
  const double asked_rows = 1.0 * tile.m / cluster.n + 1.0 * tile.n / cluster.m;
  const double load = asked_rows * parts_line_bytes(parts_run) * schedule.blocks / loaded_bytes_per_cycle;
  const double stage = std::max(multiply, load) + 0.1 * load;
  const double store = 4.0 * tile.m * tile.n / stored_bytes_per_cycle;
  const double adding =
      schedule.splits == 1
          ? 0
          : second_launch_cycles +
                static_cast<double>(schedule.splits * PartialSums(problem).bytes()) / partial_bytes_per_cycle;
  return launch_cycles +
         std::ceil(tiles / schedule.blocks) * (count(problem.k, tile.k * schedule.splits) * stage + store) +
         adding;
}

}  // namespace

bool may_cut_into_parts(const Problem& problem, const Preferences& preferences) {
  const bool is_allowed = problem.may_emulate && !problem.pedantic && !problem.batch_invariant;
  return is_allowed && problem.input == DataType::f32 && problem.compute == Compute::f32 &&
         (problem.k >= shortest_emulated_sum || !preferences.kernel.empty());
}

std::optional<Plan> choose_emulating(const Problem& in_parts, const DeviceFacts& device,
                                     const Preferences& preferences) {
  const int target = preferences.sm_count_target;
  const int sm_count = target > 0 ? std::min(target, device.sm_count) : device.sm_count;
  std::optional<Plan> best;
  for (const Kernel* kernel : rows_of(Kind::emulating, in_parts)) {
    if (!runs_on(*kernel, device) || !matches(*kernel, preferences.kernel)) continue;
    for (const Schedule& schedule :
         Schedules(*kernel, in_parts, device, sm_count, preferences.workspace_bytes)) {
      const double cycles = cycles_of(kernel->config.tile, schedule, in_parts);
      if (!best || cycles < best->cycles) best = {.kernel = kernel, .schedule = schedule, .cycles = cycles};
    }
  }
  return best;
}

}  // namespace tgblas
