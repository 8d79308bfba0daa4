#include "select/direct_plans.hpp"

#include <algorithm>
#include <limits>

#include "kernels/direct/geometry.hpp"
#include "select/cycle_math.hpp"

namespace tgblas {
namespace {

// A warp's, for an operand of which the tile has `rows`.
double load_cycles(const Operand& operand, int rows, int tile_k, const Problem& problem,
                   const DirectCosts& costs) {
  const int run = std::min(tile_k / 4, 8);
  const double elements = rows * tile_k / double{warp_size};
  if (operand.major == Major::congruous)
    return elements * (run < 8 ? costs.congruous_load : costs.long_congruous_load);
  const bool has_vectors =
      lines_aligned(problem.pointer_arrays ? nullptr : operand.data, 2 * (operand.ld | problem.k), 2 * run);
  if (has_vectors) return elements / run * costs.vector_load;
  return elements * (tile_k > 4 * run ? costs.load_in_turn : costs.crosswise_load);
}

}  // namespace

bool direct_accepts(const GemmConfig& config, const Problem& problem) {
  return problem.k <= config.tile.k && problem.output == problem.input && counts_in_ints(problem);
}

void add_direct_schedule(Schedules& schedules, const KernelRow& kernel, const Problem& problem,
                         const DeviceFacts& device, int sm_count) {
  constexpr std::int64_t limit = std::numeric_limits<int>::max() - direct_warps;
  for (const int strip : {1, 2, 4}) {
    const std::int64_t in_entry = DirectTiles(kernel.config.tile, problem, strip).in_entry();
    if (in_entry > limit || in_entry * problem.batch > limit) return;
    if (strip > 1 &&
        (in_entry * problem.batch < 16 * sm_count || problem.m < 2 * strip * kernel.config.tile.m))
      return;
    schedules.add({.cluster = {},
                   .blocks = ceil_div(static_cast<int>(in_entry * problem.batch), direct_warps),
                   .band = strip,
                   .shares_chip = sm_count < device.sm_count});
  }
}

double direct_cycles(const GemmConfig& config, const Schedule& schedule, const Problem& problem,
                     const DeviceFacts& device, int sm_count, const DirectCosts& costs) {
  const Shape& tile = config.tile;
  const auto [m, n, k] = std::array{static_cast<double>(problem.m), static_cast<double>(problem.n),
                                    static_cast<double>(problem.k)};
  const double cut_tiles = columns_aligned(problem, 16) ? 0 : std::min(1.0, 2 * tile.m / m);
  const double per_tile = costs.per_tile + load_cycles(problem.a, tile.m, tile.k, problem, costs) +
                          load_cycles(problem.b, tile.n, tile.k, problem, costs) +
                          tile.m * tile.n / 256.0 * (costs.per_chunk + cut_tiles * costs.cut_chunk);
  const double warp = costs.per_warp + schedule.band * per_tile;
  const int blocks_per_sm = ceil_div(schedule.blocks, sm_count);
  const double later_waves = ceil_div(blocks_per_sm, config.blocks_per_sm) - 1;
  const double write = costs.write * (columns_aligned(problem, 32) ? 1 : costs.off_sector_write);
  const double waves = std::max(1.0, 1.0 * schedule.blocks / sm_count / config.blocks_per_sm);
  const double reread =
      (1 - 1 / waves) * k * (m * std::max(0.0, n / tile.n - 1) + n * std::max(0.0, m / tile.m - 1));
  const double dram = 2 * static_cast<double>(problem.batch) *
                      (((m + n) * k + m * n * write) / dram_speed(device) + reread * costs.second_read) /
                      costs.dram_bytes_per_cycle;
  const double in_sm = 1.0 * blocks_per_sm * direct_warps * warp;
  const double start = problem.pointer_arrays ? costs.pointers : 0;
  return costs.launch + costs.per_sm * real(std::min(schedule.blocks, sm_count)) + start +
         costs.alone * warp + in_sm + costs.first_wave * dram / waves +
         slowest_of(dram, later_waves * (costs.per_wave + start + costs.alone * warp) +
                              (later_waves + 1) * (schedule.band - 1) * costs.later_tile);
}

}  // namespace tgblas
