#include "select/small_plans.hpp"

#include <algorithm>
#include <array>
#include <limits>

#include "core/alignment.hpp"
#include "select/cycle_math.hpp"
#include "select/skinny_plans.hpp"

namespace tgblas {

// Past this, the rows that move whole vectors have made up for their slower start.
bool small_has_chance(const Problem& problem, int sm_count) {
  constexpr double most_multiply_adds_per_sm = 1 << 20;
  const auto padded = [](std::int64_t side) { return static_cast<double>(std::max<std::int64_t>(side, 32)); };
  return padded(problem.m) * padded(problem.n) * padded(problem.k) * static_cast<double>(problem.batch) <=
         most_multiply_adds_per_sm * sm_count;
}

// K whole, and K split in the largest cluster that leaves each block an SM.
void add_small_schedules(Schedules& schedules, const KernelRow& kernel, const Problem& problem,
                         const DeviceFacts& device, int sm_count) {
  const std::int64_t all_tiles = tile_count(kernel, problem);
  if (all_tiles >= std::numeric_limits<int>::max()) return;
  const auto tiles = static_cast<int>(all_tiles);
  const bool shares_chip = sm_count < device.sm_count;
  schedules.add({.cluster = {}, .blocks = tiles, .shares_chip = shares_chip});
  if (shares_chip) return;
  int cluster = std::min({largest_cluster, sm_count / tiles, k_tiles_of(kernel.config, problem)});
  while (cluster > 1 && tiles * cluster > places_for(cluster, 1, device, sm_count)) --cluster;
  if (cluster > 1) schedules.add({.cluster = {1, 1, cluster}, .blocks = tiles * cluster});
}

double small_cycles(const GemmConfig& config, const Schedule& schedule, const Problem& problem,
                    const DeviceFacts& device, int sm_count, const SmallCosts& costs) {
  const Shape& tile = config.tile;
  const auto [m, n, k] = std::array{real(problem.m), real(problem.n), real(problem.k)};
  const float rows = m / round_up(m / real(tile.m));
  const float columns = n / round_up(n / real(tile.n));
  const float stages = real(ceil_div(k_tiles_of(config, problem), schedule.cluster.k));
  const float loading = stages * real(tile.m + tile.n) * real(tile.k) * costs.per_element +
                        (rows + columns) * k / real(schedule.cluster.k) * costs.per_load;
  const float storing = real(tile.m) * (real(tile.n) * costs.per_sum +
                                        (has_whole_vectors(problem) ? 0 : columns * costs.cut_sum));

  const float blocks_per_sm = round_up(real(schedule.blocks) / real(sm_count));
  const float waves = round_up(blocks_per_sm / real(config.blocks_per_sm));
  const float waiting =
      waves * (stages - 1) * costs.latency +
      (waves - 1) * (costs.per_wave + (problem.pointer_arrays ? costs.pointers_in_wave : 0));
  const float dram = 2 * real(problem.batch) * ((m + n) * k + m * n * costs.write) /
                     (costs.dram_bytes_per_cycle * dram_speed(device));
  return costs.launch + costs.per_sm * real(std::min(schedule.blocks, sm_count)) +
         (schedule.cluster.k > 1 ? costs.cluster_launch : 0) + (problem.pointer_arrays ? costs.pointers : 0) +
         blocks_per_sm * (loading + storing) + waiting + dram;
}

}  // namespace tgblas
