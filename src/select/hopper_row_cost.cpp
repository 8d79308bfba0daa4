#include "select/hopper_row_cost.hpp"

#include <bit>

#include "kernels/hopper/epilogue_rules.hpp"
#include "kernels/hopper/short_stage.hpp"
#include "select/fusion_cost.hpp"

namespace tgblas {
namespace {

constexpr int band_rows = 32;
constexpr int slice_columns = 32;
constexpr float rows_of_tallest_band = 2048;  // of the tiles that run at the same time

// A cluster's sides are powers of two.
float clusters_in(int tiles, int side) {
  return real(((tiles - 1) >> std::countr_zero(static_cast<unsigned>(side))) + 1);
}

// The share of the requests for a line that reach L2, if so many clusters ask for it at about the same time.
// Those from one group of SMs are merged on the way.
float unmerged(float askers, float merging, const HopperCosts& costs) {
  return costs.least_unmerged + (1 - costs.least_unmerged) / (1 + merging * (askers - 1));
}

}  // namespace

inline HopperRowModel::Load HopperRowModel::load_of(const HopperModel::Side& side, int tile_rows) const {
  const HopperCosts& costs = *costs_;
  if (gathers_) return {std::min(side.rows, real(tile_rows)), 0, 1};
  const GemmConfig& config = kernel_->config;
  const int element_bytes = model_->element_bytes_;
  const bool is_ragged = side.congruous && tile_rows * element_bytes % 128 != 0;
  const bool whole_panels = is_ragged && has_variants(unturned(config));
  const float effort = !is_ragged     ? side.effort
                       : whole_panels ? std::max(side.effort, costs.ragged_panels)
                                      : side.effort * costs.short_lines;
  const float multicast = (unturned(config).tile.m < 128 ? costs.one_consumer_multicast : 1) *
                          (side.effort > 1 ? costs.slow_multicast : 1);
  if (side.rows < real(tile_rows)) {
    const float line = real(is_ragged && !whole_panels ? 64 : 128) / real(element_bytes);
    const float cut = side.congruous ? round_up(side.rows / line) * line - side.rows : 0;
    return {effort * (side.rows + cut * costs.cut_panel), 0, multicast};
  }
  return {effort * (whole_panels ? in_whole(real(tile_rows), panel_columns) : real(tile_rows)),
          side.edge_moves ? 0 : side.rows / real(tile_rows), multicast};
}

// One wave lasts as long as its slowest cluster, which is at the edge. Many waves average out.
inline float HopperRowModel::asked_rows(const Load& load, float clusters, int cluster_size, int sharers,
                                        float waves) const {
  const float share = 1 / real(sharers);
  if (load.tiles == 0) return load.rows * share;
  const float at_edge = clusters - load.tiles / real(cluster_size);
  return load.rows * (share + at_edge / std::min(clusters, waves) * costs_->zero_fill);
}

// A multicast request is never merged, so multicast gains most on the operand that few clusters share.
inline float HopperRowModel::asking(const Schedule& schedule, const Grid& grid) const {
  const HopperCosts& costs = *costs_;
  const Shape& cluster = schedule.cluster;
  const int size = cluster.m * cluster.n;
  const float of_a = asked_rows(a_, grid.down, cluster.m, cluster.n, grid.waves);
  const float of_b = asked_rows(b_, grid.across, cluster.n, cluster.m, grid.waves);

  const float running = grid.sms / real(size);
  const float band = std::min(real(schedule.band), grid.down);
  const float merging = size == 1 ? costs.lone_merging : size == 2 ? costs.pair_merging : costs.four_merging;
  const float share_of_a =
      cluster.n > 1 ? a_.multicast : unmerged(std::min(running / band, grid.across), merging, costs);
  const float share_of_b = cluster.m > 1
                               ? b_.multicast
                               : unmerged(std::clamp(running / grid.across, band, grid.down), merging, costs);
  const float in_l2 = (of_a * share_of_a + of_b * share_of_b) * std::min(grid.sms, costs.saturating_sms) *
                      costs.l2_cycles_per_byte *
                      (size == 1   ? costs.lone_l2
                       : size == 4 ? costs.four_l2
                                   : 1);

  const float both_multicast =
      std::max(model_->a_.effort, model_->b_.effort) > 1 ? costs.both_slow_multicast : costs.both_multicast;
  return std::max((of_a + of_b) * costs.tma_cycles_per_byte, in_l2) *
         real(std::int64_t{kernel_->config.tile.k} * model_->element_bytes_) *
         (cluster.m > 1 && cluster.n > 1 ? both_multicast : 1);
}

inline float HopperRowModel::gathered_stage(float multiply) const {
  const Shape& tile = kernel_->config.tile;
  if (model_->has_maps()) return overlapped(multiply, costs_->streaming_stage, costs_->stage_clash);
  float copied = 0;
  float realigned = 0;
  for (const auto& [side, tile_rows] : {std::pair{&model_->a_, tile.m}, std::pair{&model_->b_, tile.n}}) {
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

inline float HopperRowModel::gathered_tile() const {
  if (model_->has_maps()) return 0;
  return (model_->pointer_arrays_ ? costs_->gathering_pointers : 0) +
         (model_->c_by_tma_ ? 0 : costs_->gathering_scatter * unsplit_.leaving);
}

inline HopperRowModel::Ending HopperRowModel::ending(bool splits) const {
  const HopperModel& model = *model_;
  const HopperCosts& costs = *costs_;
  const GemmConfig& config = kernel_->config;
  const Shape& tile = config.tile;
  const bool by_elements = !splits && !model.c_by_tma_ && (tile.m % 64 != 0 || model.output_bytes_ > 2);
  const bool is_staged =
      splits || by_elements || (config.turned && !model.suits_turning_) ||
      (model.output_bytes_ > 2 && model.element_bytes_ == 2 && !has_wide_epilogue(config)) ||
      (model.drift_would_show_ && kernel_->bounds_drift);

  const float rows = std::min(model.a_.rows, in_whole(real(tile.m), slice_columns));
  const float columns = std::min(model.b_.rows, in_whole(real(tile.n), slice_columns));
  const float turned = splits                 ? costs.turned_sums
                       : model.suits_turning_ ? costs.turned_slices
                                              : costs.turned_staged;
  const float scattered = (costs.scattered + costs.scattered_per_row * rows) *
                          (model.a_.rows > rows_of_tallest_band ? costs.tall_scattering : 1);
  const float column = by_elements       ? costs.staged_by_elements
                       : is_staged       ? costs.staged
                       : model.c_by_tma_ ? costs.sent_by_tma
                                         : scattered;
  return {.leaving = columns * (config.turned ? rows * turned : column + costs.sent_per_row * rows),
          .fusing = splits ? 0 : fusion_cycles(config, model.elaborate_cycles_),
          .is_staged = is_staged};
}

HopperRowModel::HopperRowModel(const HopperModel& model, const KernelRow& kernel)
    : model_(&model),
      costs_(model.costs_),
      kernel_(&kernel),
      gathers_(kernel.config.form == Form::gathering),
      tiles_down_(static_cast<int>(round_up(model.a_.rows / real(kernel.config.tile.m)))),
      tiles_across_(static_cast<int>(round_up(model.b_.rows / real(kernel.config.tile.n)))),
      k_tiles_(round_up(model.k_ / real(kernel.config.tile.k))),
      short_share_(model.short_share_ < 1 &&
                           short_depth(kernel.config, static_cast<std::int64_t>(model.k_)) > 0
                       ? model.short_share_
                       : 1),
      a_(load_of(model.a_, kernel.config.tile.m)),
      b_(load_of(model.b_, kernel.config.tile.n)),
      unsplit_(ending(false)) {
  const HopperCosts& costs = *costs_;
  const Shape& tile = kernel.config.tile;
  const Shape in_kernel = unturned(kernel.config).tile;
  const int width = in_kernel.n;  // of a wgmma
  const float line_bytes = real(std::int64_t{tile.k} * model.element_bytes_);
  const float multiply = real(std::int64_t{tile.m} * tile.n * tile.k) * model.cycles_per_multiply_add_;

  const float by_tma = kernel.config.turned ? costs.turned_off_sector_write : costs.off_sector_write;
  const float scattered =
      model.a_.rows > rows_of_tallest_band ? costs.tall_scattered_write : costs.scattered_write;
  const float misaligned_write = model.c_on_sectors_ ? 1 : model.c_by_tma_ ? by_tma : scattered;
  written_bytes_ = model.a_.rows * model.b_.rows * model.output_bytes_ * costs.write *
                   ((tile.m & (tile.m - 1)) == 0 ? 1 : costs.uneven_write) * misaligned_write;
  start_ = costs.launch + (gathers_ ? costs.gathering_launch : 0) +
           costs.per_first_element * real(tile.m + tile.n) * line_bytes / 2;
  between_tiles_ = costs.per_tile + costs.per_column * in_whole(real(width), slice_columns) +
                   (width % panel_columns != 0 ? costs.narrowed_tile : 0);
  multiplying_ = gathers_ ? gathered_stage(multiply) : multiply;
  receiving_ = line_bytes * (model.a_.received_rows(real(tile.m)) + model.b_.received_rows(real(tile.n))) *
               costs.received_cycles_per_byte;
  producing_ = gathers_ ? gathered_tile() : 0;
  narrowness_ = gathers_ ? 1 : model.narrowness_of(real(in_kernel.m), real(width));
}

float HopperRowModel::cycles(const Schedule& schedule, int sm_count) const {
  const HopperModel& model = *model_;
  const HopperCosts& costs = *costs_;
  const Shape& cluster = schedule.cluster;
  const int cluster_size = cluster.m * cluster.n;
  const bool is_split = schedule.splits > 1;
  const float splits = real(schedule.splits);
  const float down = clusters_in(tiles_down_, cluster.m);
  const float across = clusters_in(tiles_across_, cluster.n);
  const float sms = real(std::min(schedule.blocks, sm_count));
  const float tiles_per_sm = model.batch_ * splits * down * across * real(cluster_size) / sms;
  const float waves = round_up(tiles_per_sm);

  const float loading =
      overlapped(asking(schedule, {down, across, sms, waves}), receiving_, costs.loading_clash) *
      (waves >= fewest_waves_to_shorten ? short_share_ : 1);
  const float stage = overlapped(multiplying_, loading, costs.stage_clash) + costs.per_stage;
  const bool is_plain = cluster_size == 1 && !kernel_->config.turned;
  const float pace = narrowness_ * (cluster_size > 2 ? (1 + costs.four_in_step) * model.hot_four_ : 1) *
                     (is_plain ? 1 : model.tie_breaker_);
  const float loop = (is_split ? round_up(k_tiles_ / splits) : k_tiles_) * pace * stage + producing_;

  const Ending end = is_split ? ending(true) : unsplit_;
  float work = between_tiles_ + loop;
  if (waves > 1) {
    const float both =
        end.is_staged ? loop + end.leaving : overlapped(loop, end.leaving, costs.epilogue_clash);
    work += (waves - 1 - (waves - tiles_per_sm) * model.rebate_) * (between_tiles_ + end.fusing + both);
  }

  const float shared_rows = (across > 1 ? model.a_.rows : 0) + (down > 1 ? model.b_.rows : 0);
  const float read_rows =
      model.a_.rows + model.b_.rows + shared_rows * (waves > 1 ? costs.second_read : costs.simultaneous_read);
  const float dram = model.batch_ * (read_rows * model.k_ * real(model.element_bytes_) + written_bytes_) *
                     model.dram_cycles_per_byte_ *
                     (1 + costs.idle_sm * std::max(0.0F, model.enough_sms_ - sms));

  const float first_wave = gathers_ ? costs.gathering_first_wave * dram / tiles_per_sm : 0;

  return start_ + first_wave + costs.per_sm * sms + end.leaving * costs.last_tile + end.fusing +
         model.adding(splits) + overlapped(work, dram, costs.memory_clash);
}

}  // namespace tgblas
