#include "select/skinny_cost.hpp"

#include <algorithm>

#include "core/alignment.hpp"
#include "kernels/skinny/geometry.hpp"
#include "kernels/split_k/partial_sums.hpp"
#include "select/cycle_math.hpp"
#include "select/skinny_plans.hpp"

namespace tgblas {
namespace {

class SkinnyCost {
 public:
  // An SM could hold `capacity` of the plan's blocks at once.
  SkinnyCost(const KernelRow& kernel, const Schedule& schedule, int capacity, const Problem& problem,
             const DeviceFacts& device, int sm_count, const SkinnyCosts& costs)
      : costs_(&costs),
        dram_bytes_per_cycle_(costs.dram_bytes_per_cycle * dram_speed(device)),
        config_(compiled(kernel.config)),
        schedule_(&schedule),
        problem_(&problem),
        a_(is_transposed(kernel.config) ? &problem.b : &problem.a),
        b_(is_transposed(kernel.config) ? &problem.a : &problem.b),
        rows_(static_cast<int>(is_transposed(kernel.config) ? problem.n : problem.m)),
        columns_(static_cast<int>(is_transposed(kernel.config) ? problem.m : problem.n)),
        sm_count_(sm_count),
        bytes_(size_of(config_.input)),
        k_tiles_(ceil_div(k_tiles_of(config_, problem), parts())),
        waves_(ceil_div(schedule.blocks, places_for(schedule.cluster.k, capacity, device, sm_count))),
        together_(capacity) {
    // After a second kernel, small clusters land anywhere.
    const bool spreads = schedule.splits == 1 || schedule.cluster.k > 2;
    const bool leaves_room = schedule.blocks <= capacity * sm_count / 2;
    if (spreads && leaves_room) together_ = ceil_div(schedule.blocks, sm_count);
    if (!leaves_room && schedule.blocks > sm_count)
      empty_places_ = 1.0 * waves_ * capacity * sm_count / schedule.blocks - 1;
    is_crowded_ =
        schedule.blocks > places_for(schedule.cluster.k, together_, device, sm_count) && waves_ == 1;
  }

  [[nodiscard]] double cycles() const {
    const Shape& tile = config_.tile;
    const double loaded = stage_bytes();
    const double multiply = tile.m * tile.n * tile.k / multiply_adds_per_cycle();
    const double filling = filling_past_k();
    const double finish = epilogue();
    const double once = is_hopper() ? costs_->per_block + costs_->epilogue_in_sm * finish + filling : 0;
    const double block = k_tiles_ * std::max(asking(loaded), multiply) + once;
    const double in_sm = waves_ * (together_ + (is_crowded_ ? costs_->crowding : 0.0)) * block;
    const double in_l2 =
        (loaded - merged_bytes()) * k_tiles_ * schedule_->blocks / costs_->l2_bytes_per_cycle;

    const double dram = in_dram();
    const double later_waves =
        (waves_ - 1) * (costs_->per_wave + start() + costs_->crowded_epilogue * finish);
    const double limit = slowest_of(dram, in_l2, in_hot_banks(), in_sm, later_waves);

    const double first_stages = std::min(1.0, 1.0 * stages_in_flight() / k_tiles_) / waves_;
    const double unhidden = costs_->unhidden_first_stages * first_stages * dram +
                            costs_->unhidden_in_sm * in_sm +
                            costs_->unhidden_multiplying * multiply * k_tiles_ +
                            costs_->unhidden_filling * filling * schedule_->blocks / sm_count_ / k_tiles_;
    const double launch = costs_->launch + (schedule_->cluster.k > 1 ? costs_->cluster_launch : 0) +
                          (is_crowded_ ? costs_->crowded_launch : 0);
    const double whole =
        launch + start() + limit + unhidden + waves_ * refilling() + finish + second_kernel();
    if (!is_hopper()) return whole;
    return whole * (is_widest() ? costs_->widest_tile : 1) * (columns_ > tile.n ? costs_->side_by_side : 1);
  }

 private:
  [[nodiscard]] bool is_hopper() const { return config_.family == Family::hopper; }
  [[nodiscard]] bool is_widest() const { return is_hopper() && config_.tile.n >= 64; }
  [[nodiscard]] int stages_in_flight() const { return is_hopper() ? schedule_->stages : config_.stages - 1; }
  [[nodiscard]] int parts() const { return schedule_->cluster.k * schedule_->splits; }

  [[nodiscard]] bool is_aligned(const Operand& operand, int to) const {
    return lines_aligned(problem_->pointer_arrays ? nullptr : operand.data, operand.ld * bytes_, to);
  }

  // As these kernels reach them, which is far below the peak.
  [[nodiscard]] double multiply_adds_per_cycle() const {
    if (is_hopper()) return costs_->wgmma_rate;
    const double bytes = bytes_;
    if (config_.family == Family::simt)
      return is_complex(config_.input) ? costs_->complex_rate / bytes : costs_->float_rate;
    return bytes_ == 8 ? costs_->double_rate : costs_->mma_rate / bytes;
  }

  [[nodiscard]] double stage_bytes() const {
    const Shape& tile = config_.tile;
    const double blocks_per_row_of_tiles =
        static_cast<double>(problem_->batch) * parts() * ceil_div(columns_, tile.n);
    const double rows = rows_ * blocks_per_row_of_tiles / schedule_->blocks;
    const int columns = b_->major == Major::congruous ? tile.n : std::min(columns_, tile.n);
    const bool straddles = !is_aligned(*a_, 128) && a_->ld * bytes_ > 128;
    const double effort = !straddles ? 1 : is_aligned(*a_, 32) ? costs_->off_cache_line : costs_->off_sector;
    return (rows + columns) * tile.k * bytes_ * effort;
  }

  // Of a stage. Unless K is split, all the blocks ask for the same part of B at once, and share L2's answers.
  [[nodiscard]] double merged_bytes() const {
    const bool in_step = is_widest() && parts() == 1 && waves_ == 1 && problem_->batch == 1;
    if (!in_step || b_->major == Major::congruous) return 0;
    return 1.0 * std::min(columns_, config_.tile.n) * config_.tile.k * bytes_ * costs_->merged_reads;
  }

  [[nodiscard]] bool has_short_lines() const {
    return is_hopper() && b_->major == Major::congruous && (columns_ < 64 || !is_aligned(*b_, 128));
  }

  [[nodiscard]] double in_hot_banks() const {
    if (!has_short_lines() || problem_->batch > 1) return 0;
    const auto k = static_cast<double>(problem_->k);
    const double cache_lines = std::max(1.0, k * columns_ * bytes_ / 128);
    const double each = costs_->hot_line * (columns_ <= 16 / bytes_ ? costs_->hot_half_sector : 1);
    return k * schedule_->blocks / parts() * each / std::min(cache_lines, 1.0 * costs_->hot_banks * parts());
  }

  // TMA's time to fill the last stage of so many rows with zeros.
  [[nodiscard]] double past_k(const Operand& operand, int rows) const {
    constexpr int line = 64;  // elements
    const auto lacking = static_cast<int>(-problem_->k & (config_.tile.k - 1));
    if (operand.major == Major::congruous) return 1.0 * rows * lacking * costs_->element_past_k;
    return 1.0 * rows *
           ((lacking % line != 0 ? costs_->line_cut_by_k : 0) + (lacking >= line ? costs_->line_past_k : 0));
  }

  [[nodiscard]] double filling_past_k() const {
    if (!is_hopper()) return 0;
    return past_k(*a_, std::min(rows_, config_.tile.m)) + past_k(*b_, std::min(columns_, config_.tile.n));
  }

  // Of a wave.
  [[nodiscard]] double start() const {
    const double pointers = costs_->pointers + (is_hopper() ? 0 : costs_->lockstep_pointers);
    return (is_hopper() ? 0 : costs_->lockstep_start) + (problem_->pointer_arrays ? pointers : 0);
  }

  // An SM's time to ask for a stage of so many bytes.
  [[nodiscard]] double asking(double bytes) const {
    if (is_hopper()) {
      const double width = config_.tile.n;
      const double each = costs_->short_line + costs_->short_line_per_column * width +
                          costs_->cut_line * std::max(0.0, width - columns_) +
                          (is_aligned(*b_, 32) ? 0 : costs_->off_sector_line * width);
      // The last tile's rows past the edge, shared out among all.
      const double lacking = real(-rows_ & (config_.tile.m - 1)) / real(ceil_div(rows_, config_.tile.m));
      const double filling = a_->major == Major::congruous ? costs_->cut_row * lacking : 0;
      return bytes / costs_->sm_bytes_per_cycle + config_.tile.k * (filling + (has_short_lines() ? each : 0));
    }
    return bytes / costs_->lockstep_bytes_per_cycle + copying(*a_, config_.tile.m, rows_) +
           copying(*b_, config_.tile.n, columns_);
  }

  // A lockstep stage's copies are as wide as the lines are aligned. cp.async cannot make those of 2 bytes.
  [[nodiscard]] double copying(const Operand& operand, int tile_rows, int rows) const {
    const double counted = real(tile_rows) - real(std::max(0, tile_rows - rows)) * costs_->row_outside;
    const double each = is_aligned(operand, 16)  ? costs_->chunk_of_16
                        : is_aligned(operand, 8) ? costs_->chunk_of_8
                        : is_aligned(operand, 4) ? costs_->chunk_of_4
                                                 : costs_->misaligned_chunk;
    return counted * config_.tile.k * bytes_ / 16 * each;
  }

  // A congruous A streams more slowly in pieces of under 256 bytes.
  [[nodiscard]] double part_lines() const {
    if (a_->major != Major::congruous || rows_ <= config_.tile.m) return 1;
    const double sharers = std::max(1.0, 256.0 / (config_.tile.m * bytes_));
    return 1 + (sharers - 1) * costs_->part_line;
  }

  [[nodiscard]] double in_dram() const {
    const double lines = rows_ * (columns_ > config_.tile.n ? 1.0 + costs_->second_read : 1) +
                         columns_ * (rows_ > config_.tile.m ? 1.0 + costs_->second_read : 1);
    return (lines * static_cast<double>(problem_->k) + 1.0 * rows_ * columns_ * costs_->write) *
           static_cast<double>(problem_->batch) * bytes_ * part_lines() *
           (1 + empty_places_ * costs_->empty_places) / dram_bytes_per_cycle_;
  }

  // A block's waits for what is not in flight from its start.
  [[nodiscard]] double refilling() const {
    const double k_tiles = k_tiles_;
    if (bytes_ < 4 && !(is_aligned(*a_, 4) && is_aligned(*b_, 4))) return k_tiles * costs_->misaligned_stage;
    const int in_flight = stages_in_flight();
    return std::max(0.0, k_tiles - in_flight) * costs_->round_of_stages / in_flight;
  }

  // Lockstep blocks that share an SM finish together, and slow each other.
  [[nodiscard]] double epilogue() const {
    const double words = config_.tile.m * config_.tile.n * std::max(1, bytes_ / 4);
    const double cut = has_whole_vectors(*problem_) ? 0 : costs_->cut_sum / real(schedule_->cluster.k);
    return words * (cut + (schedule_->cluster.k > 1 ? costs_->per_shared_sum : costs_->per_sum)) *
           (is_hopper() ? 1 : 1.0 * together_ * costs_->lockstep_sum);
  }

  [[nodiscard]] double second_kernel() const {
    if (schedule_->splits == 1) return 0;
    return costs_->second_launch + static_cast<double>(schedule_->splits * PartialSums(*problem_).bytes()) /
                                       costs_->partial_bytes_per_cycle;
  }

  const SkinnyCosts* costs_;
  double dram_bytes_per_cycle_;

  // All as the compiled kernel sees them.
  GemmConfig config_;
  const Schedule* schedule_;
  const Problem* problem_;
  const Operand* a_;
  const Operand* b_;
  int rows_;
  int columns_;
  int sm_count_;
  int bytes_;    // of an element
  int k_tiles_;  // of a block
  int waves_;
  int together_;             // blocks on the busiest SM
  double empty_places_ = 0;  // for each block, in a grid that does not leave room for the next
  bool is_crowded_ = false;  // so that some SMs get one more, because clusters leave others empty
};

}  // namespace

double skinny_cycles(const KernelRow& kernel, const Schedule& schedule, const Problem& problem,
                     const DeviceFacts& device, int sm_count, const SkinnyCosts& costs) {
  const GemmConfig& config = kernel.config;
  const int bytes = config.family == Family::hopper
                        ? skinny_hopper_bytes(config.tile, schedule.stages, schedule.cluster.k)
                        : kernel.shared_bytes;
  const int capacity =
      std::clamp(device.shared_bytes_per_sm / (bytes + reserved_shared_bytes), 1, config.blocks_per_sm);
  return costs.per_sm * real(std::min(schedule.blocks, sm_count)) +
         SkinnyCost(kernel, schedule, capacity, problem, device, sm_count, costs).cycles();
}

}  // namespace tgblas
