#include "select/skinny_plans.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <vector>

#include "core/alignment.hpp"
#include "kernels/split_k/partial_sums.hpp"

namespace tgblas {
namespace {

int stage_bytes(const GemmConfig& config) {
  return (config.tile.m + config.tile.n) * config.tile.k * size_of(config.input);
}

int inbox_bytes(const GemmConfig& config, int cluster) {
  return cluster > 1 ? config.tile.m * config.tile.n * 4 + 144 : 0;
}

}  // namespace

void add_skinny_schedules(Schedules& schedules, const KernelRow& kernel, const Problem& problem,
                          const DeviceFacts& device, int sm_count, std::int64_t workspace_bytes) {
  static const int early = std::getenv("SKINNY_EARLY") != nullptr ? 100 : 0;
  const GemmConfig& config = kernel.config;
  const Shape& tile = config.tile;
  const std::int64_t side = tile.m < tile.n   ? problem.m
                            : tile.m > tile.n ? problem.n
                                              : std::min(problem.m, problem.n);
  const int width = std::min(tile.m, tile.n);
  if (side > 8 * width || side > 256) return;
  const std::int64_t tiles = tile_count(kernel, problem, {});
  if (tiles > 1 << 27) return;
  const bool shares_chip = sm_count < device.sm_count;
  const bool is_hopper = config.family == Family::hopper;
  const auto k_tiles = std::max<std::int64_t>(1, ceil_div<std::int64_t>(problem.k, tile.k));
  const bool clusters = config.arch >= 90 && !shares_chip;
  const bool plausible = (side > width / 2 || width == 16 || !is_hopper) &&
                         (side <= 2 * width || tiles < 64) &&
                         (tile.m == tile.n || side == std::min(problem.m, problem.n));
  int count = 0;
  const auto add = [&](int cluster, std::int64_t splits) {
    if (cluster * splits > k_tiles || (cluster > 1 && !clusters)) return;
    const auto blocks = static_cast<int>(tiles * cluster * splits);
    int last = 0;
    for (const int per_sm : {1, 2, 4, 6}) {
      if (per_sm > config.blocks_per_sm) break;
      if (blocks > 2 * per_sm * sm_count && 2 * per_sm <= config.blocks_per_sm) continue;
      if (per_sm > 2 && blocks < sm_count * 0.9) continue;
      const int fits =
          (228 * 1024 / per_sm - 1024 - inbox_bytes(config, cluster)) / (stage_bytes(config) + 16);
      const int stages =
          is_hopper ? static_cast<int>(std::min<std::int64_t>(fits, ceil_div(k_tiles, cluster * splits))) : 1;
      if (stages == last || stages < 1 || count == 12) continue;
      last = stages;
      ++count;
      schedules.add({.cluster = {1, 1, cluster},
                     .blocks = blocks,
                     .band = 1 + early,
                     .splits = static_cast<int>(splits),
                     .shares_chip = shares_chip,
                     .stages = stages});
    }
  };
  const bool very_long =
      can_split(problem) && tiles * (clusters ? 8 : 1) < sm_count && k_tiles >= (clusters ? 64 : 8);
  if (very_long) {
    for (const int per_sm : {1, 2}) {
      for (const int cluster : {1, 2, 8}) {
        const std::int64_t splits =
            std::min({per_sm * (cluster == 8 ? sm_count * 120 / 132 : sm_count) / (tiles * cluster),
                      k_tiles / cluster / 2, workspace_bytes / PartialSums(problem).bytes()});
        if (splits > 1 && (per_sm == 1 || plausible)) add(cluster, splits);
      }
    }
  }
  int best = 1;
  for (int cluster = 2; cluster <= 8 && clusters; ++cluster) {
    if (cluster <= k_tiles && tiles * cluster <= sm_count) best = cluster;
  }
  add(best, 1);
  if (!plausible || very_long) return;
  for (const int cluster : {1, 2, 4, 8, 3, 7}) {
    if (cluster != best && (cluster == 1 || tiles * cluster <= 3.5 * sm_count) &&
        (cluster * 4 >= best || k_tiles <= 8) && (cluster != 7 || k_tiles % 7 == 0))
      add(cluster, 1);
  }
}

double skinny_cycles(const KernelRow& kernel, const Schedule& schedule, const Problem& problem,
                     const DeviceFacts& device, int sm_count) {
  const GemmConfig& config = kernel.config;
  const Shape& tile = config.tile;
  const bool is_hopper = config.family == Family::hopper;
  const int bytes = size_of(config.input);
  const double k_tiles =
      std::ceil(std::ceil(static_cast<double>(problem.k) / tile.k) / (schedule.cluster.k * schedule.splits));
  const int stages = is_hopper ? schedule.stages : config.stages - 1;
  const int shared = is_hopper ? stages * stage_bytes(config) + inbox_bytes(config, schedule.cluster.k)
                               : kernel.shared_bytes;
  const int resident = std::clamp(device.shared_bytes_per_sm / (shared + 1024), 1, config.blocks_per_sm);
  const double per_sm = std::ceil(static_cast<double>(schedule.blocks) / sm_count);
  const double waves = std::ceil(per_sm / resident);
  const auto rows = static_cast<double>(std::min<std::int64_t>(problem.m, tile.m) +
                                        std::min<std::int64_t>(problem.n, tile.n));
  const double rate = is_hopper                       ? 2048
                      : config.family == Family::simt ? 100
                      : bytes == 8                    ? 100
                                                      : 2000 / bytes;
  const bool aligned = lines_aligned(problem.a.data, problem.a.ld * bytes, 16) &&
                       lines_aligned(problem.b.data, problem.b.ld * bytes, 16);
  const double stage = std::max(rows * tile.k * bytes /
                                    (is_hopper ? 50
                                     : aligned ? 40
                                               : 12),
                                tile.m * tile.n * tile.k / rate);
  const double dram = static_cast<double>(problem.batch) *
                      (static_cast<double>(problem.m + problem.n) * static_cast<double>(problem.k) +
                       2.0 * static_cast<double>(problem.m * problem.n)) *
                      bytes / 2500;
  const double latency = waves * (k_tiles / stages * 1200 + 1000) - 1000;
  const double epilogue = per_sm * tile.m * tile.n * 0.12 + (schedule.cluster.k > 1 ? 500 : 0);
  return 3000 + (resident > per_sm ? 0 : 600) + std::max({dram, latency, per_sm * k_tiles * stage}) +
         0.1 * per_sm * k_tiles * stage + epilogue +
         (schedule.splits > 1
              ? 4000 + static_cast<double>(schedule.splits * PartialSums(problem).bytes()) / 1000
              : 0) +
         (is_hopper ? 0 : 300);
}

}  // namespace tgblas
