#include "select/tiny_plans.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "kernels/tiny/packed_sizes.hpp"
#include "select/tiny_cost.hpp"

namespace tgblas {
namespace {

constexpr int shared_granule_bytes = 128;  // in which a block is given shared memory

// Each tile of an entry needs a worker of its own.
bool packed_accepts(const GemmConfig& config, const Problem& problem) {
  if (problem.k == 0 || std::max({problem.m, problem.n, problem.k}) > longest_packed_side) return false;
  if (tiles_in(config, extent_of(problem)) > tiny_workers(config)) return false;
  if (config.stages * least_packed_stage_bytes(config, problem) > packed_shared_bytes - shared_granule_bytes)
    return false;
  return std::ranges::all_of(spacings_of(problem, extent_of(problem)), [](const BatchSpacing& matrix) {
    return matrix.pitch_bytes == matrix.line_bytes;
  });
}

// The stages take all of a block's share of shared memory. Were there room for one more block, those that
// start while the kernel before them ends would crowd the SMs that were free first.
int stage_bytes_for(const DeviceFacts& device, int blocks_per_sm, int stages) {
  const int share =
      (device.shared_bytes_per_sm / blocks_per_sm - reserved_shared_bytes) & -shared_granule_bytes;
  return share / stages & -image_chunk_bytes;
}

// Three stages hide memory best. But in a long batch, small portions keep the workers waiting for the mover,
// and then it pays to give up a block, or else a stage.
void add_packed_schedule(Schedules& schedules, const GemmConfig& config, const Problem& problem,
                         const DeviceFacts& device, int sm_count) {
  constexpr int enough_portion_bytes = 10000;
  constexpr int few_portions = 4;
  const int least_block_bytes = config.stages * least_packed_stage_bytes(config, problem) +
                                reserved_shared_bytes + shared_granule_bytes;
  const int most_blocks = std::clamp(device.shared_bytes_per_sm / least_block_bytes, 1, config.blocks_per_sm);
  const double entry_bytes = bytes_moved(problem) / static_cast<double>(problem.batch);

  Schedule best;
  int best_entries = 0;
  for (const auto& [blocks_per_sm, stages] :
       {std::pair{most_blocks, 3}, {std::max(1, most_blocks - 1), 3}, {most_blocks, config.stages}}) {
    const int stage_bytes = stage_bytes_for(device, blocks_per_sm, stages);
    const int entries = packed_entries(config, problem, stage_bytes);
    if (entries <= best_entries) continue;
    const auto portions = ceil_div<std::int64_t>(problem.batch, entries);
    const std::int64_t blocks = std::int64_t{blocks_per_sm} * sm_count;
    best_entries = entries;
    best = {.cluster = {},
            .blocks = static_cast<int>(std::min(portions, blocks)),
            .shares_chip = sm_count < device.sm_count,
            .stages = stages,
            .portion_bytes = stage_bytes};
    if (entries * entry_bytes >= enough_portion_bytes || portions < few_portions * blocks) break;
  }
  if (best_entries > 0) schedules.add(best);
}

}  // namespace

// The operand with the short side must leave room in shared memory for a piece of the other.
bool tiny_accepts(const KernelRow& kernel, const Problem& problem) {
  if (is_packed(kernel.config)) return packed_accepts(kernel.config, problem);
  constexpr int longest = 64;
  const std::int64_t short_side = std::min(problem.m, problem.n);
  return problem.k <= longest && short_side <= longest &&
         short_side * problem.k * size_of(problem.input) <= 16 * 1024;
}

// A block takes its full share of an SM's shared memory, unless there would be so few that all load, multiply
// and store at the same time, or that SMs are left idle.
void add_tiny_schedules(Schedules& schedules, const KernelRow& kernel, const Problem& problem,
                        const DeviceFacts& device, int sm_count) {
  if (is_packed(kernel.config)) {
    add_packed_schedule(schedules, kernel.config, problem, device, sm_count);
    return;
  }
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
