#include "select/hopper_cost.hpp"

#include <algorithm>

#include "core/alignment.hpp"

namespace tgblas {
namespace {

constexpr float multiply_adds_per_cycle = 2048;
constexpr int element_bytes = 2;
constexpr int band_rows = 32;

float real(std::int64_t value) { return static_cast<float>(value); }

// Without SSE4, std::ceil is a call.
float round_up(float value) {
  const float whole = real(static_cast<std::int64_t>(value));
  return whole < value ? whole + 1 : whole;
}

// The time of two things that run side by side: the longer, and more as they come closer, since
// they then hold each other up.
float overlapped(float first, float second, float overlap) {
  const float longer = std::max(first, second);
  const float shorter = std::min(first, second);
  return longer + (2 * overlap - 1) * shorter * shorter / longer;
}

}  // namespace

HopperModel::HopperModel(const Problem& problem, const HopperCosts& costs)
    : costs_(&costs),
      a_(side_of(problem, problem.a, problem.m)),
      b_(side_of(problem, problem.b, problem.n)),
      k_(real(problem.k)),
      batch_(real(problem.batch)),
      output_bytes_(real(size_of(problem.output))),
      drift_would_show_(drift_would_show(problem)),
      c_by_tma_(lines_aligned(problem.pointer_arrays ? nullptr : problem.c,
                              (problem.ldc | problem.m) * element_bytes, 16)) {}

HopperModel::Side HopperModel::side_of(const Problem& problem, const Operand& operand,
                                       std::int64_t rows) const {
  const std::int64_t steps =
      operand.ld | (problem.batch > 1 && !problem.pointer_arrays ? operand.entries.stride : 0);
  const auto aligned = [&](int bytes) {
    return lines_aligned(problem.pointer_arrays ? nullptr : operand.data, steps * element_bytes, bytes);
  };
  return {.rows = real(rows),
          .effort = aligned(128)  ? 1
                    : aligned(32) ? costs_->off_cache_line
                                  : costs_->off_sector,
          .congruous = operand.major == Major::congruous,
          .by_tma = aligned(16) && rows > band_rows,
          .misaligned = !aligned(16)};
}

float HopperModel::asked_rows(const Side& side, int tile_rows, float clusters, int cluster_size,
                              float waves) const {
  // One wave lasts as long as its slowest cluster, which is at the edge. Many waves average out.
  const float at_edge = clusters - side.rows / real(std::int64_t{tile_rows} * cluster_size);
  const float outside = at_edge / std::min(clusters, waves);
  const bool short_lines = side.congruous && tile_rows * element_bytes % 128 != 0;
  return real(tile_rows) * side.effort * (short_lines ? costs_->short_lines : 1) *
         (1 + outside * costs_->zero_fill);
}

float HopperModel::gathered_stage(const Shape& tile, float multiply) const {
  float copied = 0;
  float realigned = 0;
  for (const auto& [side, tile_rows] : {std::pair{&a_, tile.m}, std::pair{&b_, tile.n}}) {
    const float rows_in_band = side->congruous ? 2 * band_rows : band_rows;
    const float bands =
        round_up(std::min(side->rows, real(tile_rows)) / rows_in_band) * rows_in_band / band_rows;
    copied += side->by_tma ? 0 : bands;
    realigned += side->misaligned ? bands : 0;
  }
  const float producing = costs_->gathering_stage + round_up(copied / 4) * costs_->copied_round +
                          round_up(realigned / 4) * costs_->realigned_round;
  return overlapped(multiply + realigned * costs_->realigned_band, producing, costs_->stage_overlap);
}

float HopperModel::cycles(const KernelRow& kernel, const Deal& deal) const {
  const HopperCosts& costs = *costs_;
  const GemmConfig& config = kernel.config;
  const Shape& tile = config.tile;
  const bool gathers = config.form == Form::gathering;
  const float waves = round_up(deal.tiles_per_sm);
  const float waits = config.blocks_per_sm > 1 && waves > 1 ? costs.second_block : 1;

  const float stage_elements = real(std::int64_t{tile.m + tile.n} * tile.k);
  const float load = std::max(deal.asked_rows * real(tile.k) / costs.tma_bytes_per_cycle,
                              stage_elements / costs.sm_bytes_per_cycle) *
                     element_bytes;
  const float multiply = real(std::int64_t{config.warps.m} * 64 * tile.n * tile.k) / multiply_adds_per_cycle;
  const float stage =
      overlapped(gathers ? gathered_stage(tile, multiply) : multiply, load, costs.stage_overlap) +
      costs.per_stage * waits;
  const float loop =
      round_up(k_ / (real(tile.k) * deal.splits)) * stage + (gathers ? costs.gathering_tile : 0);

  const bool is_staged =
      deal.splits > 1 || output_bytes_ > element_bytes || (drift_would_show_ && kernel.bounds_drift);
  const bool by_tma = c_by_tma_ && tile.m % 64 == 0;
  const float columns = std::min(b_.rows, real(tile.n));
  const float leaving = columns * (is_staged ? costs.staged : by_tma ? costs.sent_by_tma : costs.scattered);
  const float per_tile =
      (is_staged ? loop + leaving * waits : overlapped(loop, leaving * waits, costs.epilogue_overlap)) +
      (costs.per_tile + costs.per_column * real(tile.n)) * waits;
  const float first_tile = loop + costs.per_tile + costs.per_column * real(tile.n);
  const float work =
      first_tile +
      std::max(0.0F, waves - 1 - (waves - deal.tiles_per_sm) * costs.last_wave_rebate) * per_tile;

  const float outputs = a_.rows * b_.rows;
  const float dram = batch_ *
                     (deal.operand_reads * k_ * element_bytes + outputs * output_bytes_ * costs.write) /
                     costs.dram_bytes_per_cycle;
  const float adding =
      deal.splits > 1 ? costs.second_launch + deal.splits * outputs * 4 / costs.partial_bytes_per_cycle : 0;
  return deal.start + (gathers ? costs.gathering_launch : 0) + costs.per_first_element * stage_elements +
         overlapped(work, dram, costs.memory_overlap) + leaving * costs.last_tile + adding;
}

float HopperModel::cycles(const KernelRow& kernel, const Schedule& schedule, int sm_count) const {
  const HopperCosts& costs = *costs_;
  const Shape& tile = kernel.config.tile;
  const Shape& cluster = schedule.cluster;
  const float down = round_up(a_.rows / real(std::int64_t{tile.m} * cluster.m));
  const float across = round_up(b_.rows / real(std::int64_t{tile.n} * cluster.n));
  const float splits = real(schedule.splits);
  const float tiles_per_sm = batch_ * splits * down * across * real(std::int64_t{cluster.m} * cluster.n) /
                             real(std::min(schedule.blocks, sm_count));
  const float waves = round_up(tiles_per_sm);
  const float asked = asked_rows(a_, tile.m, down, cluster.m, waves) / real(cluster.n) +
                      asked_rows(b_, tile.n, across, cluster.n, waves) / real(cluster.m);
  const bool gathers = kernel.config.form == Form::gathering;
  return cycles(
      kernel,
      Deal{.tiles_per_sm = tiles_per_sm,
           .splits = splits,
           .asked_rows = gathers ? std::min(a_.rows, real(tile.m)) + std::min(b_.rows, real(tile.n))
                                 : asked * (cluster.m > 1 && cluster.n > 1 ? costs.both_multicast : 1),
           .operand_reads = a_.rows * (across > 1 ? 1 + costs.second_read : 1) +
                            b_.rows * (down > 1 ? 1 + costs.second_read : 1),
           .start = costs.launch + (cluster == Shape{} ? 0 : costs.cluster_launch)});
}

// As if clusters halved the loads, and cost nothing.
float HopperModel::hope(const KernelRow& kernel, int sm_count, bool may_split) const {
  const Shape& tile = kernel.config.tile;
  const float tiles = batch_ * round_up(a_.rows / real(tile.m)) * round_up(b_.rows / real(tile.n));
  const Deal whole{.tiles_per_sm = std::max(1.0F, tiles / real(sm_count)),
                   .splits = 1,
                   .asked_rows = (real(tile.m) * a_.effort + real(tile.n) * b_.effort) / 2,
                   .operand_reads = a_.rows + b_.rows,
                   .start = costs_->launch};
  const float unsplit = cycles(kernel, whole);
  if (!may_split || 2 * tiles > real(sm_count) || unsplit < 3 * costs_->second_launch + costs_->launch)
    return unsplit;
  Deal split = whole;
  split.splits = real(static_cast<int>(real(sm_count) / tiles));
  return std::min(unsplit, cycles(kernel, split));
}

}  // namespace tgblas
