#include "select/hopper_cost.hpp"

#include <algorithm>
#include <bit>
#include <limits>

#include "core/alignment.hpp"
#include "kernels/hopper/edges.hpp"
#include "select/candidates.hpp"
#include "select/fusion_cost.hpp"

namespace tgblas {
namespace {

constexpr float long_call = 2e10;  // multiply-adds
constexpr float enough_sms = 128;  // to keep DRAM busy
constexpr int band_rows = 32;
constexpr int slice_columns = 32;
constexpr float hot_bytes = 32 * 1024;

float real(std::int64_t value) { return static_cast<float>(value); }

// Without SSE4, std::ceil is a call.
float round_down(float value) { return real(static_cast<std::int64_t>(value)); }
float round_up(float value) {
  const float whole = round_down(value);
  return whole < value ? whole + 1 : whole;
}

// `unit` is a power of two.
int in_whole(int count, int unit) { return (count + unit - 1) & -unit; }

// The time of two things that run side by side: the longer, and more as they come closer, since
// they then hold each other up.
float overlapped(float first, float second, float clash) {
  const float longer = std::max(first, second);
  const float shorter = std::min(first, second);
  return longer + clash * shorter * shorter / longer;
}

// From 0 for a short call to 1 for a long one.
float heat_of(float multiply_adds) { return std::min(1.0F, multiply_adds / long_call); }

float narrowness_of(const Shape& tile, const HopperCosts& costs) {
  if (tile.n != 64) return 1;
  if (tile.m % 64 != 0) return costs.swapped_stage;
  return tile.m > 64 ? costs.narrow_stage : costs.square_stage;
}

}  // namespace

HopperModel::HopperModel(const Problem& problem, const HopperCosts& costs)
    : costs_(&costs),
      element_bytes_(size_of(problem.input)),
      a_(side_of(problem, problem.a, problem.m, movable_edges(problem).rows)),
      b_(side_of(problem, problem.b, problem.n, movable_edges(problem).columns)),
      k_(real(problem.k)),
      batch_(real(problem.batch)),
      output_bytes_(real(size_of(problem.output))),
      cycles_per_multiply_add_((1 + costs.heat * heat_of(batch_ * a_.rows * b_.rows * k_)) /
                               costs.multiply_adds_per_cycle * real(element_bytes_) / 2),
      rebate_(costs.last_wave_rebate + costs.hot_rebate * heat_of(batch_ * a_.rows * b_.rows * k_)),
      elaborate_cycles_(elaborate_cycles(problem)),
      least_dram_(batch_ *
                  ((a_.rows + b_.rows) * k_ * real(element_bytes_) +
                   a_.rows * b_.rows * output_bytes_ * costs.write) /
                  costs.dram_bytes_per_cycle),
      drift_would_show_(drift_would_show(problem)),
      c_by_tma_(lines_aligned(problem.pointer_arrays ? nullptr : problem.c,
                              (problem.ldc | problem.m) * size_of(problem.output), 16)),
      suits_turning_(turned_epilogue_overlaps(problem)) {}

HopperModel::Side HopperModel::side_of(const Problem& problem, const Operand& operand, std::int64_t rows,
                                       bool edge_moves) const {
  const std::int64_t steps =
      operand.ld | (problem.batch > 1 && !problem.pointer_arrays ? operand.entries.stride : 0);
  const auto aligned = [&](int bytes) {
    return lines_aligned(problem.pointer_arrays ? nullptr : operand.data, steps * element_bytes_, bytes);
  };
  const bool is_shared_by_all =
      problem.batch == 1 || (!problem.pointer_arrays && operand.entries.stride == 0);
  const bool is_hot = is_shared_by_all && real(rows) * real(problem.k) * real(element_bytes_) <= hot_bytes;
  const float alignment = aligned(128) ? 1 : aligned(32) ? costs_->off_cache_line : costs_->off_sector;
  return {
      .rows = real(rows),
      .effort = alignment * (is_hot ? costs_->hot_spot : 1),
      .congruous = operand.major == Major::congruous,
      .has_map = aligned(16) && (problem.batch == 1 || problem.pointer_arrays || operand.entries.stride >= 0),
      .misaligned = !aligned(16),
      .edge_moves = edge_moves,
      .crowded = is_shared_by_all && operand.major == Major::congruous && rows <= 128 && !aligned(32)};
}

inline float HopperModel::asked_rows(const Side& side, int tile_rows, bool whole_panels, float clusters,
                                     int cluster_size, int sharers, float waves) const {
  const bool is_ragged = side.congruous && tile_rows * element_bytes_ % 128 != 0;
  const int line_bytes = is_ragged && !whole_panels ? 64 : 128;
  const float effort = !is_ragged     ? side.effort
                       : whole_panels ? std::max(side.effort, costs_->ragged_panels)
                                      : side.effort * costs_->short_lines;
  if (side.rows < real(tile_rows)) {
    const float panels = side.rows * real(element_bytes_) / real(line_bytes);
    const float cut = side.congruous ? (round_up(panels) - panels) * real(line_bytes / element_bytes_) : 0;
    return effort * (side.rows + cut * costs_->cut_panel) / real(sharers);
  }
  // One wave lasts as long as its slowest cluster, which is at the edge. Many waves average out.
  const float at_edge =
      side.edge_moves ? 0 : clusters - side.rows / real(std::int64_t{tile_rows} * cluster_size);
  const int loaded_rows = is_ragged && whole_panels ? in_whole(tile_rows, panel_columns) : tile_rows;
  return real(loaded_rows) * effort *
         (1 / real(sharers) + at_edge / std::min(clusters, waves) * costs_->zero_fill);
}

inline float HopperModel::received_rows(const Side& side, int tile_rows) {
  return std::min(side.rows, real(side.congruous ? in_whole(tile_rows, panel_columns) : tile_rows));
}

float HopperModel::gathered_stage(const Shape& tile, float multiply) const {
  if (a_.has_map && b_.has_map) return overlapped(multiply, costs_->streaming_stage, costs_->stage_clash);
  float copied = 0;
  float realigned = 0;
  for (const auto& [side, tile_rows] : {std::pair{&a_, tile.m}, std::pair{&b_, tile.n}}) {
    const float rows_in_band = side->congruous ? 2 * band_rows : band_rows;
    const float bands =
        round_up(std::min(side->rows, real(tile_rows)) / rows_in_band) * rows_in_band / band_rows;
    copied += side->has_map ? 0 : bands;
    realigned += side->misaligned ? bands : 0;
  }
  const float producing = costs_->gathering_stage + round_up(copied / 4) * costs_->copied_round +
                          round_up(realigned / 4) * costs_->realigned_round;
  return overlapped(multiply + realigned * costs_->realigned_band, producing, costs_->stage_clash);
}

inline float HopperModel::adding(float splits) const {
  return splits > 1 ? costs_->second_launch + splits * a_.rows * b_.rows * 4 / costs_->partial_bytes_per_cycle
                    : 0;
}

inline float HopperModel::cycles(const KernelRow& kernel, const Deal& deal) const {
  const HopperCosts& costs = *costs_;
  const GemmConfig& config = kernel.config;
  const Shape& tile = config.tile;
  const int width = config.turned ? tile.m : tile.n;  // of a wgmma
  const bool gathers = config.form == Form::gathering;
  const float waves = round_up(deal.tiles_per_sm);

  const float stage_elements = real(std::int64_t{tile.m + tile.n} * tile.k * element_bytes_ / 2);
  const float load =
      real(tile.k * element_bytes_) *
      std::max(deal.asked_rows * std::max(costs.tma_cycles_per_byte, deal.sms * costs.l2_cycles_per_byte),
               (received_rows(a_, tile.m) + received_rows(b_, tile.n)) * costs.received_cycles_per_byte);
  const float multiply = real(std::int64_t{tile.m} * tile.n * tile.k) * cycles_per_multiply_add_ *
                         (tile.n == 64 && tile.m % 64 == 0 ? costs.narrow_wgmma : 1);
  const float stage =
      overlapped(gathers ? gathered_stage(tile, multiply) : multiply, load, costs.stage_clash) +
      costs.per_stage;
  const float producing = a_.has_map && b_.has_map ? costs.streaming_tile : costs.gathering_tile;
  const float narrowness = gathers ? 1 : narrowness_of(tile, costs);
  const float loop = round_up(k_ / (real(tile.k) * deal.splits)) * stage * narrowness * deal.pace +
                     (gathers ? producing : 0);

  const bool by_elements = deal.splits == 1 && !c_by_tma_ && (tile.m % 64 != 0 || output_bytes_ > 2);
  const bool is_staged = deal.splits > 1 || by_elements || (config.turned && !suits_turning_) ||
                         (output_bytes_ > 2 && element_bytes_ == 2 && !has_wide_epilogue(config)) ||
                         (drift_would_show_ && kernel.bounds_drift);

  const float rows = std::min(a_.rows, real(in_whole(tile.m, slice_columns)));
  const float columns = std::min(b_.rows, real(in_whole(tile.n, slice_columns)));
  const float turned = deal.splits > 1  ? costs.turned_sums
                       : suits_turning_ ? costs.turned_slices
                                        : costs.turned_staged;
  const float leaving = config.turned ? rows * columns * turned
                                      : columns * ((by_elements ? costs.staged_by_elements
                                                    : is_staged ? costs.staged
                                                    : c_by_tma_ ? costs.sent_by_tma
                                                                : costs.scattered) +
                                                   costs.sent_per_row * rows);
  const float between = deal.between_tiles + costs.per_column * real(in_whole(width, slice_columns)) +
                        (width % panel_columns != 0 ? costs.narrowed_tile : 0);
  const float fusing = fusion_cycles(config, deal.splits > 1 ? 0 : elaborate_cycles_);
  const float per_tile =
      between + fusing + (is_staged ? loop + leaving : overlapped(loop, leaving, costs.epilogue_clash));
  const float work =
      between + loop + std::max(0.0F, waves - 1 - (waves - deal.tiles_per_sm) * rebate_) * per_tile;

  const float write = costs.write *
                      (std::has_single_bit(static_cast<unsigned>(tile.m)) ? 1 : costs.uneven_write) *
                      (c_by_tma_ ? 1 : costs.scattered_write);
  const bool has_gaps = !gathers && tile.m == 64 && tile.n <= 128 && tile.k == 64;
  const float outputs = a_.rows * b_.rows;
  const float read_rows =
      a_.rows + b_.rows + deal.shared_rows * (waves > 1 ? costs.second_read : costs.simultaneous_read);
  const float dram = batch_ * (read_rows * k_ * real(element_bytes_) + outputs * output_bytes_ * write) /
                     costs.dram_bytes_per_cycle * (1 + costs.idle_sm * std::max(0.0F, enough_sms - deal.sms));

  const float whole =
      deal.start + (gathers ? costs.gathering_launch : 0) + costs.per_first_element * stage_elements +
      std::max(overlapped(work, dram, costs.memory_clash), has_gaps ? work * costs.lone_consumer : 0) +
      leaving * costs.last_tile + fusing + adding(deal.splits);
  return whole * (deal.splits > 1 && tile.m == 64 && tile.k == 64 && !gathers ? costs.flat_split : 1);
}

float HopperModel::cycles(const KernelRow& kernel, const Schedule& schedule, int sm_count) const {
  const HopperCosts& costs = *costs_;
  const Shape& tile = kernel.config.tile;
  const Shape& cluster = schedule.cluster;
  const int cluster_size = cluster.m * cluster.n;
  const float down = round_up(a_.rows / real(std::int64_t{tile.m} * cluster.m));
  const float across = round_up(b_.rows / real(std::int64_t{tile.n} * cluster.n));
  const float splits = real(schedule.splits);
  const float sms = real(std::min(schedule.blocks, sm_count));
  const float tiles_per_sm = batch_ * splits * down * across * real(cluster_size) / sms;
  const float waves = round_up(tiles_per_sm);

  const bool whole_panels = has_variants(unturned(kernel.config));
  const float asked = kernel.config.form == Form::gathering
                          ? std::min(a_.rows, real(tile.m)) + std::min(b_.rows, real(tile.n))
                          : asked_rows(a_, tile.m, whole_panels, down, cluster.m, cluster.n, waves) +
                                asked_rows(b_, tile.n, whole_panels, across, cluster.n, cluster.m, waves);
  return cycles(kernel,
                Deal{.sms = sms,
                     .tiles_per_sm = tiles_per_sm,
                     .splits = splits,
                     .asked_rows = asked * (cluster.m > 1 && cluster.n > 1 ? costs.both_multicast : 1) *
                                   (schedule.splits == 1 && (a_.crowded || b_.crowded) ? costs.crowded : 1),
                     .shared_rows = (across > 1 ? a_.rows : 0) + (down > 1 ? b_.rows : 0),
                     .pace = 1 + (cluster_size > 2 ? costs.four_in_step : 0),
                     .between_tiles = costs.per_tile + (cluster.m > 1 ? costs.shared_b_tile : 0) +
                                      (cluster.n > 1 ? costs.shared_a_tile : 0),
                     .start = costs.launch + (cluster_size > 1 ? costs.cluster_launch : 0)});
}

bool HopperModel::is_brief(int sm_count) const {
  constexpr float side = 64;
  constexpr float longest_k = 2048;
  return k_ <= longest_k && batch_ * round_up(a_.rows / side) * round_up(b_.rows / side) <= real(sm_count);
}

int HopperModel::best_narrowing(const GemmConfig& widest, int widths, int sm_count, bool may_split) const {
  const Shape& tile = widest.tile;
  const float columns = widest.turned ? a_.rows : b_.rows;
  const float width = real(widest.turned ? tile.m : tile.n);
  const float down = batch_ * round_up(widest.turned ? b_.rows / real(tile.n) : a_.rows / real(tile.m));
  const float sms = real(sm_count);
  const float across = round_up(columns / width);
  const float tiles = down * across;
  const float places =
      may_split && 2 * tiles <= sms ? sms / round_down(sms / tiles) : sms * round_up(tiles / sms);
  const float spare = width - columns / std::max(across, round_down(places / down));
  return std::clamp(static_cast<int>(spare) / width_step, 0, widths - 1);
}

// As if clusters halved the loads and cost nothing, and C had the fastest way out.
float HopperModel::hope(const KernelRow& kernel, int sm_count, bool may_split, int fewest_splits) const {
  const HopperCosts& costs = *costs_;
  const Shape& tile = kernel.config.tile;
  const float rows = real(tile.m);
  const float columns = real(tile.n);
  const float tiles = batch_ * round_up(a_.rows / rows) * round_up(b_.rows / columns);
  const float sms = real(sm_count);
  const float asked = (received_rows(a_, tile.m) * a_.effort + received_rows(b_, tile.n) * b_.effort) / 2;
  const float per_k =
      overlapped(rows * columns * cycles_per_multiply_add_,
                 asked * real(element_bytes_) * sms * costs.l2_cycles_per_byte, costs.stage_clash) +
      costs.per_stage / real(tile.k);
  const float loop = round_up(k_ / real(tile.k)) * real(tile.k) * per_k * narrowness_of(tile, costs);
  const bool turned = kernel.config.turned;
  const float leaving = (turned ? costs.turned_slices : costs.sent_per_row) * std::min(a_.rows, rows) *
                        std::min(b_.rows, columns);
  const float between = costs.per_tile + costs.per_column * (turned ? rows : columns);
  const float ends =
      costs.launch + costs.per_first_element * (rows + columns) * real(tile.k) + costs.last_tile * leaving;
  const auto total = [&](float work) { return ends + overlapped(work, least_dram_, costs.memory_clash); };

  const float waves = round_up(tiles / sms);
  const float rebate = waves > 1 ? (waves - tiles / sms) * rebate_ : 0;
  const float whole =
      fewest_splits == 1
          ? total(between + loop +
                  (waves - 1 - rebate) * (between + overlapped(loop, leaving, costs.epilogue_clash)))
          : std::numeric_limits<float>::infinity();
  if (!may_split || real(std::max(2, fewest_splits)) * tiles > sms) return whole;
  const float splits = real(static_cast<int>(
      std::min(sms / tiles, std::max(1.0F, k_ / real(std::int64_t{fewest_k_tiles_in_split} * tile.k)))));
  return std::min(whole, total(between + loop / splits) + adding(splits));
}

}  // namespace tgblas
