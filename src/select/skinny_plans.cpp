// With dependent launch, the next kernel's blocks take whatever places this one leaves. If those are
// enough for only some of them, they crowd onto a few SMs, which then finish last. So a grid either
// fills at most half of the places, or all of them.
#include "select/skinny_plans.hpp"

#include <algorithm>

#include "core/alignment.hpp"
#include "kernels/skinny/geometry.hpp"
#include "kernels/split_k/partial_sums.hpp"

namespace tgblas {
namespace {

constexpr int widest_side = 128;
constexpr int most_tiles = 1 << 27;

// Fewer stages than this keep too few bytes in flight for an SM that has one block.
constexpr int stages_for_a_lone_block = 4;

constexpr bool nearly_fills(int blocks, int places) { return blocks >= places - places / 7; }

class Planner {
 public:
  Planner(const KernelRow& kernel, const Problem& problem, const DeviceFacts& device, int sm_count, int tiles)
      : kernel_(&kernel),
        device_(&device),
        sm_count_(sm_count),
        rows_(static_cast<int>(is_transposed(kernel.config) ? problem.n : problem.m)),
        tiles_(tiles),
        k_tiles_(k_tiles_of(kernel.config, problem)),
        is_hopper_(kernel.config.family == Family::hopper),
        most_ranks_(kernel.config.arch >= 90 && sm_count == device.sm_count && !problem.batch_invariant
                        ? largest_cluster
                        : 1) {}

  // The plan of one launch.
  [[nodiscard]] Schedule in_clusters() const {
    if (tiles_ > half_places()) return filling();
    const Schedule half = leaving_room();
    const int k_tiles = ceil_div(k_tiles_, half.cluster.k);
    // Twice the blocks keep more bytes in flight, which pays only if each has many to fetch.
    if (k_tiles <= (is_hopper_ ? 2 * half.stages : 3 * kernel_->config.stages)) return half;
    // Nor does it where wide sums make each block's epilogue long.
    if (is_hopper_ && width() >= 64 && nearly_fills(half.blocks, sm_count_)) return half;
    const Schedule full = filling();
    const bool is_better = nearly_fills(full.blocks, full_capacity() * sm_count_) ||
                           (3 * half.blocks < 2 * sm_count_ && full.blocks > half.blocks);
    return is_better ? full : half;
  }

  // Clusters leave some SMs empty, so `schedule` may put two blocks on others. This has none to spare.
  [[nodiscard]] Schedule uncrowded(const Schedule& schedule) const {
    const auto fits = [&](int cluster) {
      return tiles_ * cluster <= places_for(cluster, 1, *device_, sm_count_);
    };
    if (schedule.blocks > sm_count_ ||
        schedule.blocks <= places_for(schedule.cluster.k, 1, *device_, sm_count_))
      return schedule;
    int cluster = schedule.cluster.k;
    while (cluster > 1 && !fits(cluster)) cluster = cluster_within(tiles_ * (cluster - 1));
    Schedule fewer = schedule_of(cluster, tiles_ * cluster);
    fewer.stages = stages_with_room(fewer);
    return fewer;
  }

  // Whether clusters alone would leave many SMs idle for long, and whether most.
  [[nodiscard]] bool wants_splits() const {
    return 3 * tiles_ * most_ranks_ <= 2 * half_places() &&
           k_tiles_ > (most_ranks_ > 1 ? 8 * most_ranks_ : 3);
  }
  [[nodiscard]] bool needs_splits() const { return 3 * tiles_ * most_ranks_ <= sm_count_; }

  // Each cluster's sums go to scratch memory, which has room for `most_splits`.
  [[nodiscard]] Schedule in_splits(int most_splits) const {
    // Plain multiply-adds need every warp that fits. So do cp.async's few stages where tiles share their
    // operands.
    const bool fills = kernel_->config.family == Family::simt || kernel_->config.arch < 90 ||
                       (!is_hopper_ && tiles_ > 2 && k_tiles_ > 64 * sm_count_ / tiles_);
    int blocks = fills ? full_capacity() * sm_count_ : sm_count_;
    // Clusters shorten the second kernel, but part the blocks that would read the same operands.
    int cluster = tiles_ <= 2 ? 2 : 1;
    const bool is_brief = !fills && tiles_ == 1 && width() < 64 && k_tiles_ <= 32 * sm_count_;
    if (is_brief || most_splits < blocks / (tiles_ * cluster)) cluster = largest_cluster;
    cluster = std::min(cluster, most_ranks_);
    if (cluster == largest_cluster) blocks = blocks / sm_count_ * device_->sms_in_clusters_of_4;
    const int splits =
        std::max(1, std::min({blocks / (tiles_ * cluster), k_tiles_ / (2 * cluster), most_splits}));
    Schedule schedule = schedule_of(cluster, tiles_ * cluster * splits, splits);
    schedule.stages = stages_with_room(schedule);
    return schedule;
  }

 private:
  [[nodiscard]] int width() const { return std::min(kernel_->config.tile.m, kernel_->config.tile.n); }

  // A skinny_hopper block can be given more stages or fewer, so that two or three fit.
  [[nodiscard]] int full_capacity() const {
    if (!is_hopper_) return resident_blocks(*kernel_, *device_);
    return tiles_ > 2 * sm_count_ && tiles_ <= 3 * sm_count_ ? 3 : 2;
  }

  [[nodiscard]] int half_places() const {
    return is_hopper_ ? sm_count_ : std::max(2, full_capacity()) * sm_count_ / 2;
  }

  [[nodiscard]] Schedule schedule_of(int cluster, int blocks, int splits = 1) const {
    return {.cluster = {1, 1, cluster},
            .blocks = blocks,
            .splits = splits,
            .shares_chip = sm_count_ < device_->sm_count};
  }

  // Clusters of 5 to 7 pack badly, and pay only if each block then has a single tile of K.
  [[nodiscard]] int cluster_within(int blocks) const {
    const int cluster = std::clamp(blocks / tiles_, 1, std::min(most_ranks_, k_tiles_));
    return cluster > 4 && cluster < largest_cluster && cluster < k_tiles_ ? 4 : cluster;
  }

  // As near to `places` as cutting the tiles short can come.
  [[nodiscard]] int blocks_for(int cluster, int places) const {
    if (!cuts_tiles(kernel_->config)) return tiles_ * cluster;
    const int whole = ceil_div(rows_, std::max(kernel_->config.tile.m, kernel_->config.tile.n));
    const int per_row_of_tiles = tiles_ / whole * cluster;
    const int wanted = std::min(places / per_row_of_tiles, (most_ranks_ > 1 ? 2 : 4) * whole);
    return per_row_of_tiles *
           (wanted > whole ? std::max(whole, ceil_div(rows_, rows_in_each(rows_, wanted))) : whole);
  }

  [[nodiscard]] Schedule leaving_room() const {
    const int cluster = cluster_within(half_places());
    Schedule schedule = schedule_of(
        cluster, cluster <= 2 && k_tiles_ > 2 * cluster ? blocks_for(cluster, sm_count_) : tiles_ * cluster);
    schedule.stages = stages_with_room(schedule);
    return schedule;
  }

  [[nodiscard]] Schedule filling() const {
    const int capacity = full_capacity();
    int cluster = cluster_within(capacity * sm_count_);
    if (tiles_ * cluster > places_for(cluster, capacity, *device_, sm_count_))
      cluster = cluster_within(tiles_ * (cluster - 1));
    const int places = places_for(cluster, capacity, *device_, sm_count_);
    const int waves = ceil_div(tiles_ * cluster, places);
    // Many waves of small blocks even themselves out.
    constexpr int many_waves = 4;
    Schedule schedule =
        schedule_of(cluster, waves < many_waves ? blocks_for(cluster, waves * places) : tiles_ * cluster);
    if (!is_hopper_) return schedule;
    const int k_tiles = ceil_div(k_tiles_, cluster);
    if (waves > 1) {
      schedule.stages = std::min(k_tiles, waves < many_waves ? stages_that_fit(capacity, cluster) : 2);
    } else if (nearly_fills(schedule.blocks, capacity * sm_count_) &&
               k_tiles > stages_that_fit(2 * capacity, cluster)) {
      schedule.stages = stages_that_fit(capacity, cluster);
    } else {
      schedule.stages = stages_with_room(schedule);
    }
    return schedule;
  }

  [[nodiscard]] int stages_that_fit(int per_sm, int cluster) const {
    const Shape& tile = kernel_->config.tile;
    const int bytes =
        device_->shared_bytes_per_sm / per_sm - reserved_shared_bytes - skinny_hopper_bytes(tile, 0, cluster);
    return std::min(bytes / skinny_stage_bytes(tile), kernel_->config.stages);
  }

  // So few that the whole of the next grid fits beside this one, if that is enough.
  [[nodiscard]] int stages_with_room(const Schedule& schedule) const {
    if (!is_hopper_) return 0;
    int stages = std::max(2, stages_that_fit(ceil_div(2 * schedule.blocks, sm_count_), schedule.cluster.k));
    const bool fits_alone = schedule.blocks <= places_for(schedule.cluster.k, 1, *device_, sm_count_);
    if (fits_alone && stages < stages_for_a_lone_block) stages = kernel_->config.stages;
    // A cluster must start where another kernel has left only four SMs of a group.
    if (schedule.cluster.k > 4) stages = std::min(stages, stages_that_fit(2, schedule.cluster.k));
    return std::min(stages, ceil_div(k_tiles_, schedule.cluster.k * schedule.splits));
  }

  const KernelRow* kernel_;
  const DeviceFacts* device_;
  int sm_count_;
  int rows_;  // of the long operand
  int tiles_;
  int k_tiles_;
  bool is_hopper_;
  int most_ranks_;  // in a cluster
};

}  // namespace

bool gains_from_lying_across(const GemmConfig& config, const Problem& problem) {
  const bool was_timed = config.family == Family::mma_sync && config.arch >= 90 && size_of(config.input) == 2;
  if (!was_timed || std::max(problem.m, problem.n) > widest_side) return false;
  const auto piece_bytes = [&](const Operand& operand) {
    const void* const data = problem.pointer_arrays ? nullptr : operand.data;
    int bytes = 16;
    while (bytes > 1 && !lines_aligned(data, operand.ld * 2, bytes)) bytes /= 2;
    return bytes;
  };
  const int of_short = piece_bytes(problem.m < problem.n ? problem.a : problem.b);
  const int of_long = piece_bytes(problem.m < problem.n ? problem.b : problem.a);
  return of_long >= 4 && of_short > of_long;
}

void add_skinny_schedules(Schedules& schedules, const KernelRow& kernel, const Problem& problem,
                          const DeviceFacts& device, int sm_count, std::int64_t workspace_bytes) {
  const Shape& tile = kernel.config.tile;
  const std::int64_t side = tile.m == tile.n  ? std::min(problem.m, problem.n)
                            : tile.m < tile.n ? problem.m
                                              : problem.n;
  if (side > widest_side) return;
  // Each further tile across reads the long operand again, which only a small problem can afford.
  const std::int64_t tiles = tile_count(kernel, problem);
  const int few_tiles = kernel.config.family == Family::hopper ? sm_count : 2 * sm_count;
  if (tiles > (side <= 2 * std::min(tile.m, tile.n) ? most_tiles : few_tiles)) return;

  const Planner planner(kernel, problem, device, sm_count, static_cast<int>(tiles));
  if (tiles < sm_count && can_split(problem) && planner.wants_splits()) {
    const std::int64_t room =
        std::min<std::int64_t>(workspace_bytes / PartialSums(problem).bytes(), most_tiles);
    if (const Schedule schedule = planner.in_splits(static_cast<int>(room)); schedule.splits > 1) {
      schedules.add(schedule);
      if (kernel.config.arch >= 90 && planner.needs_splits()) return;
    }
  }
  const Schedule usual = planner.in_clusters();
  schedules.add(usual);
  if (const Schedule uncrowded = planner.uncrowded(usual); uncrowded != usual) schedules.add(uncrowded);
}

}  // namespace tgblas
