#include "select/gemv_plans.hpp"

#include <algorithm>
#include <limits>

#include "kernels/gemv/geometry.hpp"
#include "select/cycle_math.hpp"
#include "select/skinny_plans.hpp"

namespace tgblas {

// The long operand's lines follow each other in memory.
bool gemv_accepts(const GemmConfig& config, const Problem& problem) {
  return (is_transposed(config) ? problem.b : problem.a).ld > 0 && counts_in_ints(problem);
}

void add_gemv_schedules(Schedules& schedules, const KernelRow& kernel, const Problem& problem,
                        const DeviceFacts& device, int sm_count) {
  constexpr std::int64_t limit = std::numeric_limits<int>::max();
  const std::int64_t in_entry = GemvTiles(kernel.config, problem).in_entry();
  if (in_entry > limit || in_entry * problem.batch > limit) return;
  const auto tiles = static_cast<int>(in_entry * problem.batch);
  const bool shares_chip = sm_count < device.sm_count;
  schedules.add({.cluster = {}, .blocks = tiles, .shares_chip = shares_chip});
  if (shares_chip || tiles > 4 * sm_count * kernel.config.blocks_per_sm) return;
  const int k_tiles = k_tiles_of(kernel.config, problem);
  if (k_tiles == 1) return;
  for (const int most : {2, 3, 4, 6, 8}) {
    const int cluster = std::min(most, k_tiles);
    if (cluster > 2 && tiles * cluster > 3 * sm_count * kernel.config.blocks_per_sm) return;
    schedules.add({.cluster = {1, 1, cluster}, .blocks = tiles * cluster});
    if (cluster == k_tiles) return;
  }
}

double gemv_cycles(const GemmConfig& row_config, const Schedule& schedule, const Problem& problem,
                   const DeviceFacts& device, int sm_count, const GemvCosts& costs) {
  const GemmConfig config = compiled(row_config);
  const Shape& tile = config.tile;
  const bool swaps = is_transposed(row_config);
  const Operand& b = swaps ? problem.a : problem.b;
  const auto rows = static_cast<double>(swaps ? problem.n : problem.m);
  const auto all_columns = static_cast<double>(swaps ? problem.m : problem.n);
  const double columns = std::min<double>(all_columns, tile.n);
  const auto k = static_cast<double>(problem.k);
  const bool is_crosswise = config.a == Major::crosswise;

  const int cluster = schedule.cluster.k;
  const double rounds = ceil_div(k_tiles_of(config, problem), cluster);
  const double depth = is_crosswise ? std::min(k, rounds * tile.k) : rounds * tile.k;
  const double of_b = costs.element_load + (b.major == Major::crosswise ? columns : 1) * costs.scattered_load;
  const double block =
      config.warps.k * (costs.per_warp + columns * costs.per_column) +
      depth * (tile.m / 256.0 * (is_crosswise ? costs.crosswise_chunk : costs.congruous_chunk) + of_b / 4);
  const double in_sm = ceil_div(schedule.blocks, places_for(cluster, 1, device, sm_count)) * block;

  const double start =
      (problem.pointer_arrays ? costs.pointers : 0) + (cluster > 1 ? costs.cluster_launch : 0);
  const int places = places_for(cluster, config.blocks_per_sm, device, sm_count);
  const double waves =
      (ceil_div(schedule.blocks, places) + std::max(1.0, 1.0 * schedule.blocks / places)) / 2;
  const double waits = waves * rounds * costs.per_round + (waves - 1) * (costs.per_wave + start);
  const double dram = 2 * static_cast<double>(problem.batch) * k *
                      (rows * (all_columns > tile.n ? 1 + costs.second_read : 1) + all_columns) /
                      (costs.dram_bytes_per_cycle * dram_speed(device));
  return costs.launch + costs.per_sm * real(std::min(schedule.blocks, sm_count)) + start +
         costs.first_round * dram / (waves * rounds) +
         slowest_of(dram, in_sm, waits + costs.unhidden * in_sm);
}

}  // namespace tgblas
