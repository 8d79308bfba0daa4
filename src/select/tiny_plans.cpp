#include "select/tiny_plans.hpp"

#include <algorithm>
#include <limits>

#include "kernels/tiny/portion.hpp"
#include "select/tiny_cost.hpp"

namespace tgblas {
// The operand with the short side must leave room in shared memory for a piece of the other.
bool tiny_accepts(const KernelRow& /*kernel*/, const Problem& problem) {
  constexpr int longest = 64;
  const std::int64_t short_side = std::min(problem.m, problem.n);
  return problem.k <= longest && short_side <= longest &&
         short_side * problem.k * size_of(problem.input) <= 16 * 1024;
}

// A block takes its full share of an SM's shared memory, unless there would be so few that all load, multiply
// and store at the same time, or that SMs are left idle.
void add_tiny_schedules(Schedules& schedules, const KernelRow& kernel, const Problem& problem,
                        const DeviceFacts& device, int sm_count) {
  constexpr int spare_bytes = 2048;
  constexpr int blocks_ahead_per_sm = 3;
  constexpr int staggered_blocks_per_sm = 8;
  constexpr int least_staggered_bytes = 12 * 1024;
  const int share =
      std::clamp(device.shared_bytes_per_sm / kernel.config.blocks_per_sm, 20 * 1024, 48 * 1024);
  const double per_sm = bytes_moved(problem) / sm_count;
  const double staggered = std::max<double>(per_sm / staggered_blocks_per_sm, least_staggered_bytes);
  const auto bytes = static_cast<int>(std::min<double>({1.0 * share - spare_bytes, staggered, per_sm / 2}));
  const std::int64_t blocks = block_count(portion_of(kernel.config, problem, bytes), problem);
  if (blocks > std::numeric_limits<int>::max()) return;
  schedules.add({.cluster = {},
                 .blocks = static_cast<int>(blocks),
                 .shares_chip = sm_count < device.sm_count,
                 .portion_bytes = bytes,
                 .blocks_ahead = blocks_ahead_per_sm * sm_count});
}

}  // namespace tgblas
