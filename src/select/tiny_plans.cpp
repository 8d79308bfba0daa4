#include "select/tiny_plans.hpp"

#include <algorithm>
#include <limits>

#include "kernels/tiny/portion.hpp"

namespace tgblas {
namespace {

double bytes_moved(const Problem& problem) {
  const auto m = static_cast<double>(problem.m);
  const auto n = static_cast<double>(problem.n);
  const auto k = static_cast<double>(problem.k);
  return static_cast<double>(problem.batch) *
         ((m + n) * k * size_of(problem.input) + m * n * size_of(problem.output));
}

}  // namespace

// The operand with the short side must leave room in shared memory for a piece of the other.
bool tiny_accepts(const KernelRow& kernel, const Problem& problem) {
  if (uses_tensor_cores(kernel.config) && problem.batch > 5000 &&
      std::max(problem.m, problem.n) * 2 <= kernel.config.tile.m)
    return false;  // EXPLORING
  constexpr int longest = 64;
  const std::int64_t short_side = std::min(problem.m, problem.n);
  return problem.k <= longest && short_side <= longest &&
         short_side * problem.k * size_of(problem.input) <= 16 * 1024;
}

void add_tiny_schedules(Schedules& schedules, const KernelRow& kernel, const Problem& problem,
                        const DeviceFacts& device, int sm_count) {
  const double spread = bytes_moved(problem) / sm_count;
  const int share =
      std::min(device.shared_bytes_per_sm / kernel.config.blocks_per_sm, tiny_shared_bytes) - 2048;
  for (const double part : {1.0, 0.6}) {
    const int bytes = static_cast<int>(std::min(part * share, spread));
    const std::int64_t blocks = block_count(portion_of(kernel.config, problem, bytes), problem);
    if (blocks > std::numeric_limits<int>::max()) continue;
    for (const int ahead : {0, 2, 4, 7}) {
      schedules.add({.cluster = {},
                     .blocks = static_cast<int>(blocks),
                     .band = bytes,
                     .shares_chip = sm_count < device.sm_count,
                     .stages = ahead * sm_count});
    }
  }
}

double tiny_cycles(const KernelRow& kernel, const Schedule& schedule, const Problem& problem,
                   const DeviceFacts&, int sm_count) {
  const Shape& tile = kernel.config.tile;
  const auto tiles = static_cast<double>(ceil_div<std::int64_t>(problem.m, tile.m) *
                                         ceil_div<std::int64_t>(problem.n, tile.n) * problem.batch);
  const auto steps = static_cast<double>(ceil_div<std::int64_t>(problem.k, tile.k));
  const double products = is_complex(problem.input) ? 4 : 1;
  const double per_round =
      uses_tensor_cores(kernel.config)
          ? 40 + tile.m * tile.n / 8.0 + steps * 1.5 * (tile.m + tile.n)
          : 60 + 6 * tile.m * tile.n + steps * (products * tile.m * tile.n + 2.5 * (tile.m + tile.n));
  const double memory = bytes_moved(problem) / 18;
  const double compute =
      400.0 * schedule.blocks + tiles / tiny_workers(kernel.config) * per_round + memory / 8;
  return (kernel.config.arch >= 90 ? 2500 : 4000) +
         (std::max(memory, compute) + 0.2 * std::min(memory, compute)) / sm_count;
}

}  // namespace tgblas
