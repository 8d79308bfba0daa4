#include "select/hopper_cost.hpp"

#include <algorithm>
#include <limits>

#include "core/alignment.hpp"
#include "kernels/hopper/short_stage.hpp"
#include "select/candidates.hpp"
#include "select/fusion_cost.hpp"

namespace tgblas {
namespace {

constexpr float long_call = 2e10;  // multiply-adds
// Where plans are equally fast in the sweep, the one without clusters or a turned tile is taken: in sustained
// runs of large calls it is 1 to 2% faster than pairs.
constexpr float sustained_loss = 0.02F;
constexpr float sustained_heating = 1.6F;  // A call that is repeated for long heats like a larger one.
constexpr float hot_bytes = 32 * 1024;
constexpr float enough_sms = 128;  // to keep an H200's DRAM busy

// What a hope takes for unmerged() of hopper_row_cost.cpp. Less makes the search longer, so it is not fitted.
constexpr float hoped_unmerged = 0.647F;

// From 0 for a short call to 1 for a long one.
float heat_of(float multiply_adds) { return std::min(1.0F, multiply_adds / long_call); }

// In the rows whose ring suits it best. Nothing is counted where C is scattered, which is then the limit.
float short_share(const Problem& problem, const HopperCosts& costs) {
  if (problem.k <= 0 || problem.k > longest_shortened_k || size_of(problem.input) != 2) return 1;
  const bool has_input = problem.scalars.beta != nullptr && may_read_source(problem);
  if (has_input || !columns_aligned(problem, 16)) return 1;
  return 1 - costs.short_stage * (1 - real(problem.k) / in_whole(real(problem.k), whole_depth));
}

// Of the memory system, from 0 on an H100 to 1 on an H200. On the first, fours save as much as they cost.
float ampleness(const DeviceFacts& device) {
  constexpr float of_h100 = 0.7F;
  return std::clamp((dram_speed_per_sm(device) - of_h100) / (1 - of_h100), 0.0F, 1.0F);
}

}  // namespace

HopperModel::HopperModel(const Problem& problem, const DeviceFacts& device, const HopperCosts& costs)
    : HopperModel(problem, device, costs, movable_edges(problem)) {}

HopperModel::HopperModel(const Problem& problem, const DeviceFacts& device, const HopperCosts& costs,
                         MovableEdges edges)
    : costs_(&costs),
      element_bytes_(size_of(problem.input)),
      a_(side_of(problem, problem.a, problem.m, edges.rows)),
      b_(side_of(problem, problem.b, problem.n, edges.columns)),
      k_(real(problem.k)),
      short_share_(short_share(problem, costs)),
      batch_(real(problem.batch)),
      output_bytes_(real(size_of(problem.output))),
      heat_(heat_of(batch_ * a_.rows * b_.rows * k_)),
      cycles_per_multiply_add_((1 + costs.heat * heat_) / costs.multiply_adds_per_cycle *
                               real(element_bytes_) / 2),
      rebate_(costs.last_wave_rebate + costs.hot_rebate * heat_),
      hot_four_(1 + costs.hot_four * std::max(0.0F, 2 * heat_ - 1) * ampleness(device)),
      tie_breaker_(1 + sustained_loss * heat_of(sustained_heating * batch_ * a_.rows * b_.rows * k_)),
      elaborate_cycles_(elaborate_cycles(problem)),
      dram_cycles_per_byte_(1 / (costs.dram_bytes_per_cycle * dram_speed(device))),
      enough_sms_(enough_sms * dram_speed(device)),
      least_dram_(batch_ *
                  ((a_.rows + b_.rows) * k_ * real(element_bytes_) +
                   a_.rows * b_.rows * output_bytes_ * costs.write) *
                  dram_cycles_per_byte_),
      pointer_arrays_(problem.pointer_arrays),
      drift_would_show_(drift_would_show(problem)),
      c_by_tma_(columns_aligned(problem, 16)),
      c_on_sectors_(columns_aligned(problem, 32)),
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
      .edge_moves = edge_moves};
}

bool HopperModel::is_brief(int sm_count) const {
  constexpr float longest_k = 2048;
  return k_ <= longest_k && smallest_tiles() <= real(sm_count);
}

bool HopperModel::suits_fours() const {
  constexpr float few_tiles = 32;
  constexpr float largest_batch = 4;
  return batch_ <= largest_batch && k_ > (smallest_tiles() > few_tiles ? 32.0F : 2048.0F);
}

Lanes HopperModel::best_narrowing(const KernelLanes& kernels, int sm_count, bool may_split) const {
  const auto turned = kernels.turned != 0;
  const Lanes columns = turned ? a_.rows : b_.rows;
  const Lanes width = turned ? kernels.m : kernels.n;
  const Lanes down = batch_ * round_up((turned ? b_.rows : a_.rows) / (turned ? kernels.n : kernels.m));
  const float sms = real(sm_count);
  const Lanes across = round_up(columns / width);
  const Lanes tiles = down * across;
  Lanes places = sms * round_up(tiles / sms);
  if (may_split) places = 2 * tiles <= sms ? sms / round_down(most(sms / tiles, 1.0F)) : places;
  const Lanes spare = width - columns / most(across, round_down(places / down));
  return least(round_down(most(spare, 0.0F) / real(width_step)), kernels.narrower_rows);
}

// As if the tiles always formed the best clusters of this size, and C had the fastest way out.
Lanes HopperModel::hope(const KernelLanes& kernels, Lanes narrowing, int cluster_size, int sm_count,
                        bool may_split, int splits_against_drift) const {
  const HopperCosts& costs = *costs_;
  const auto turned = kernels.turned != 0;
  const Lanes rows = kernels.m - narrowing * real(width_step) * kernels.turned;
  const Lanes columns = kernels.n - narrowing * real(width_step) * (1 - kernels.turned);
  const Lanes tiles = batch_ * round_up(a_.rows / rows) * round_up(b_.rows / columns);
  const float sms = real(sm_count);
  const Lanes of_a = a_.hoped_load(rows, *costs_);
  const Lanes of_b = b_.hoped_load(columns, *costs_);
  const Lanes in_line = least(of_a, of_b) + most(of_a, of_b) / real(cluster_size);
  const Lanes waves = round_up(tiles / sms);
  const auto shortens = waves >= real(fewest_waves_to_shorten) && kernels.k == real(whole_depth);
  const Lanes asked = (shortens ? short_share_ : 1.0F) * real(element_bytes_) *
                      (cluster_size == 4 ? least(in_line, (of_a + of_b) / 2) : in_line);
  const float l2_cycles_per_byte =
      costs.l2_cycles_per_byte * hoped_unmerged * (cluster_size == 4 ? costs.four_l2 : 1);
  const Lanes multiplying = rows * columns * cycles_per_multiply_add_;
  const Lanes k_tiles = round_up(k_ / kernels.k) * (cluster_size == 4 ? hot_four_ : 1) *
                        narrowness_of(turned ? columns : rows, turned ? rows : columns);
  const auto loop_on = [&](Lanes busy_sms) {
    const Lanes asking =
        asked * most(least(busy_sms, costs.saturating_sms) * l2_cycles_per_byte, costs.tma_cycles_per_byte);
    return k_tiles * (kernels.k * overlapped(multiplying, asking, costs.stage_clash) + costs.per_stage);
  };
  const Lanes loop = loop_on(least(tiles, sms));
  const Lanes leaving =
      (turned ? costs.turned_slices : costs.sent_per_row) * least(a_.rows, rows) * least(b_.rows, columns);
  const Lanes between = costs.per_tile + costs.per_column * (turned ? rows : columns);
  const Lanes ends = costs.launch + costs.per_sm * least(tiles, sms) +
                     costs.per_first_element * (rows + columns) * kernels.k + costs.last_tile * leaving;
  const auto total = [&](Lanes work) { return ends + overlapped(work, least_dram_, costs.memory_clash); };

  const Lanes later_waves = waves > 1 ? waves - 1 - (waves - tiles / sms) * rebate_ : 0.0F;
  const Lanes fewest_splits = kernels.drifts != 0 ? real(splits_against_drift) : 1.0F;
  const Lanes whole =
      fewest_splits == 1
          ? total(between + loop + later_waves * (between + overlapped(loop, leaving, costs.epilogue_clash)))
          : std::numeric_limits<float>::infinity();
  if (!may_split) return whole;
  const Lanes splits =
      round_down(most(1.0F, least(sms / tiles, k_ / (real(fewest_k_tiles_in_split) * kernels.k))));
  const Lanes split = total(between + loop_on(tiles * splits) / splits) + adding(splits);
  return most(2.0F, fewest_splits) * tiles > sms ? whole : least(whole, split);
}

}  // namespace tgblas
