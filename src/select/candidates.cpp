#include "select/candidates.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <limits>

#include "core/alignment.hpp"
#include "kernels/common/tma_fed_config.hpp"
#include "kernels/hopper/epilogue_rules.hpp"
#include "kernels/split_k/partial_sums.hpp"
#include "select/direct_plans.hpp"
#include "select/gemv_plans.hpp"
#include "select/skinny_plans.hpp"
#include "select/small_plans.hpp"
#include "select/tiny_plans.hpp"

namespace tgblas {
namespace {

constexpr std::int64_t int_limit = std::numeric_limits<int>::max();

bool is_precise_enough(const GemmConfig& config, const Problem& problem) {
  if (config.sum == DataType::f16 && problem.compute != Compute::f16) return false;
  if ((config.sum == DataType::i32) != (problem.compute == Compute::i32)) return false;
  if (rounds_to_tf32(config) && problem.compute != Compute::tf32) return false;
  const bool truncates_sums =
      uses_tensor_cores(config) && (config.sum == DataType::f32 || config.sum == DataType::f16);
  const bool widens_floats = uses_tensor_cores(config) && config.input == DataType::c32;
  return !(problem.pedantic && (truncates_sums || widens_floats));
}

// A skinny block's share of C need not be whole bytes of a mask.
bool computes_fusion(const GemmConfig& config, const Problem& problem) {
  if (config.family == Family::tiny || config.grouped || config.form == Form::direct ||
      config.form == Form::gemv)
    return !problem.fusion.changes_epilogue() && problem.output != DataType::i8;
  if (config.form == Form::fusing) return suits_fusing_row(problem);
  if (!elaborates(config)) return !problem.fusion.is_elaborate();
  return !splits_k_in_clusters(config) || !problem.fusion.has_mask();
}

// A tensor map cannot be empty, and TMA's coordinates are ints even in a cluster's tile past the edge.
// A gathering kernel takes any lines that follow each other in memory.
bool suits_hopper(const GemmConfig& config, const Problem& problem) {
  constexpr std::int64_t limit = int_limit - 1024;
  const auto addressable = [&](const Operand& operand) {
    if (!config.needs_alignment) return operand.ld > 0;
    const int bytes = size_of(problem.input);
    return tma_can_address(operand.data, operand.ld * bytes,
                           problem.batch > 1 ? operand.entries.stride * bytes : 0);
  };
  return problem.k > 0 && std::max({problem.m, problem.n, problem.k}) <= limit && addressable(problem.a) &&
         addressable(problem.b);
}

// These add in an order of their own, and need no tensor map where there is no product. A complex double is
// two of TMA's elements.
bool suits_tma_fed(const GemmConfig& config, const Problem& problem) {
  if (config.input == DataType::c64 && std::max({problem.m, problem.n, problem.k}) > int_limit / 4)
    return false;
  return !problem.batch_invariant && (problem.k == 0 || suits_hopper(config, problem));
}

// Each split of K must be worth its prologue, and the workspace must hold them all.
std::int64_t most_splits_for(const Shape& tile, const Problem& problem, std::int64_t workspace_bytes) {
  if (problem.keeps_k_whole || problem.c_interleave != Interleave::none) return 1;
  const int worthwhile = ceil_div(static_cast<int>(problem.k), tile.k) / fewest_k_tiles_in_split;
  if (worthwhile < 2 || !can_split(problem)) return 1;
  return std::min<std::int64_t>(worthwhile, workspace_bytes / PartialSums(problem).bytes());
}

// Tiles that run at the same time should cover a square of C, which takes the fewest operand bytes.
int band_for(const Shape& tile, int running_blocks) {
  return static_cast<int>(
      std::sqrt(static_cast<float>(running_blocks * tile.n) / static_cast<float>(tile.m)));
}

// A tile of doubles or plain floats takes so long that a second pass over C costs less than SMs left idle in
// the last round of blocks. So K may be split a few ways even where the tiles fill the chip.
void add_balancing_splits(Schedules& schedules, const KernelRow& kernel, const Problem& problem, int sm_count,
                          std::int64_t workspace_bytes) {
  constexpr int few = 8;
  constexpr int even_rounds = 16;  // after so many, the last one hardly counts
  if (schedules.begin() == schedules.end()) return;
  const Schedule whole = *schedules.begin();
  const int filling = std::prev(schedules.end())->splits;
  const int k_tiles = ceil_div(static_cast<int>(problem.k), kernel.config.tile.k);
  for (int splits = 2; splits <= few && whole.blocks <= even_rounds * sm_count / splits; ++splits) {
    if (splits > most_splits_for(kernel.config.tile, problem, workspace_bytes)) break;
    const bool leaves_one_empty = ceil_div(k_tiles, ceil_div(k_tiles, splits)) < splits;
    if (splits == filling || leaves_one_empty) continue;
    Schedule schedule = whole;
    schedule.blocks *= splits;
    schedule.splits = splits;
    schedules.add(schedule);
  }
}

}  // namespace

bool accepts(const KernelRow& kernel, const Problem& problem) {
  const GemmConfig& config = kernel.config;
  if (config.input != problem.input || config.a != problem.a.major || config.b != problem.b.major)
    return false;
  if ((config.form == Form::interleaved) != (problem.c_interleave != Interleave::none)) return false;
  if (splits_k_in_clusters(config) && problem.keeps_k_whole) return false;
  const bool sums_in_own_order =
      config.form == Form::small || config.form == Form::direct || config.form == Form::gemv;
  if (sums_in_own_order && problem.batch_invariant) return false;
  if (!is_precise_enough(config, problem) || !computes_fusion(config, problem)) return false;
  if (config.form == Form::emulating) return false;  // See emulation_plans.hpp.
  if (config.family == Family::hopper && !suits_hopper(config, problem)) return false;
  if (is_tma_fed(config) && !suits_tma_fed(config, problem)) return false;
  if (config.family == Family::tiny && !tiny_accepts(kernel, problem)) return false;
  if (config.form == Form::direct && !direct_accepts(config, problem)) return false;
  if (config.form == Form::gemv && !gemv_accepts(config, problem)) return false;
  if (std::max({problem.m, problem.n, problem.k, problem.batch}) > int_limit) return false;
  const auto aligned = [&](const Operand& operand) {
    const std::int64_t steps = operand.ld | (problem.batch > 1 ? operand.entries.stride : 0);
    // Only the device can see what pointer arrays hold.
    return !problem.pointer_arrays &&
           lines_aligned(operand.data, steps * size_of(problem.input), kernel.alignment_bytes);
  };
  return !config.needs_alignment || problem.k == 0 || (aligned(problem.a) && aligned(problem.b));
}

bool counts_in_ints(const Problem& problem) {
  const std::int64_t longest_ld =
      std::max({std::abs(problem.a.ld), std::abs(problem.b.ld), std::abs(problem.ldc)});
  return longest_ld <= int_limit / size_of(problem.output) &&
         std::max({problem.m, problem.n, problem.k}) <= int_limit - 4096;
}

std::int64_t tile_count(const KernelRow& kernel, const Problem& problem) {
  const Shape& tile = kernel.config.tile;
  const std::int64_t per_entry =
      ceil_div<std::int64_t>(problem.m, tile.m) * ceil_div<std::int64_t>(problem.n, tile.n);
  return std::min(per_entry, int_limit) * problem.batch;  // Past the limit, all that matters is that it is.
}

int usable_sms(const DeviceFacts& device, int sm_count, Shape cluster) {
  const int size = cluster.m * cluster.n;
  return (size > 2 ? std::min(sm_count, device.sms_in_clusters_of_4) : sm_count) & -size;
}

int resident_blocks(const KernelRow& kernel, const DeviceFacts& device) {
  const int reserved_bytes = device.arch >= 80 ? reserved_shared_bytes : 0;
  if (kernel.config.blocks_per_sm == 1) return 1;
  return std::clamp(device.shared_bytes_per_sm / (kernel.shared_bytes + reserved_bytes), 1,
                    kernel.config.blocks_per_sm);
}

// NOLINTNEXTLINE(*-member-init)
Schedules::Schedules(const KernelRow& kernel, const Problem& problem, const DeviceFacts& device, int sm_count,
                     std::int64_t workspace_bytes, Clusters clusters) {
  if (kernel.config.family == Family::tiny) {
    add_tiny_schedules(*this, kernel, problem, device, sm_count);
  } else if (kernel.config.form == Form::skinny) {
    add_skinny_schedules(*this, kernel, problem, device, sm_count, workspace_bytes);
  } else if (kernel.config.form == Form::small) {
    add_small_schedules(*this, kernel, problem, device, sm_count);
  } else if (kernel.config.form == Form::direct) {
    add_direct_schedule(*this, kernel, problem, device, sm_count);
  } else if (kernel.config.form == Form::gemv) {
    add_gemv_schedules(*this, kernel, problem, device, sm_count);
  } else {
    add_tiled(kernel, problem, device, sm_count, workspace_bytes, clusters);
    if (is_double_mma(kernel.config) || is_tma_fed(kernel.config))
      add_balancing_splits(*this, kernel, problem, sm_count, workspace_bytes);
  }
}

void Schedules::add_tiled(const KernelRow& kernel, const Problem& problem, const DeviceFacts& device,
                          int sm_count, std::int64_t workspace_bytes, Clusters clusters) {
  const GemmConfig& config = kernel.config;
  const Shape& tile = config.tile;
  const bool persistent = config.family == Family::hopper;
  const bool shares_chip = sm_count < device.sm_count;
  const int resident = resident_blocks(kernel, device);
  const int band = band_for(tile, sm_count * resident);
  const std::int64_t down = ceil_div(static_cast<int>(problem.m), tile.m);
  const std::int64_t across = ceil_div(static_cast<int>(problem.n), tile.n);
  const std::int64_t most_splits = config.form != Form::fusing && down * across <= sm_count * resident / 2
                                       ? most_splits_for(tile, problem, workspace_bytes)
                                       : 1;

  const auto add_cluster = [&](Shape cluster) {
    const int running = usable_sms(device, sm_count, cluster) * resident;
    // A cluster's sides are powers of two.
    const std::int64_t per_entry =
        ((down + cluster.m - 1) & -cluster.m) * ((across + cluster.n - 1) & -cluster.n);
    const std::int64_t tiles = std::min(per_entry, int_limit) * problem.batch;
    if (running == 0 || tiles > int_limit - running) return;
    const auto blocks = static_cast<int>(persistent ? std::min<std::int64_t>(tiles, running) : tiles);
    const int clusters_in_band = std::max(1, (band + cluster.m / 2) / cluster.m);
    add({cluster, blocks, clusters_in_band, 1, shares_chip});
    if (most_splits < 2 || 2 * tiles > running) return;
    // As many as fill the chip. None is empty.
    const int k_tiles = ceil_div(static_cast<int>(problem.k), tile.k);
    const int splits = ceil_div(
        k_tiles, ceil_div(k_tiles, static_cast<int>(std::min<std::int64_t>(running / blocks, most_splits))));
    add({cluster, blocks * splits, clusters_in_band, splits, shares_chip});
  };
  if (clusters != Clusters::of_four) add_cluster({1, 1});
  // The SMs that others leave need not form whole clusters, and one that starts late doubles the time.
  if (!persistent || shares_chip || config.form == Form::gathering) return;
  for (const Shape cluster : {Shape{2, 1}, Shape{1, 2}, Shape{2, 2}, Shape{4, 1}, Shape{1, 4}}) {
    if (clusters == (cluster.m * cluster.n == 4 ? Clusters::up_to_two : Clusters::of_four)) continue;
    // A block's share of an operand is whole runs of the swizzle's eight lines.
    const bool divides = ((tile.n & (8 * cluster.m - 1)) | (tile.m & (8 * cluster.n - 1))) == 0;
    if ((divides || has_variants(unturned(config))) && down >= cluster.m && across >= cluster.n)
      add_cluster(cluster);
  }
}

}  // namespace tgblas
