#include "select/skinny_plans.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <vector>

#include "core/alignment.hpp"
#include "kernels/skinny/arguments.hpp"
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
  static const int page = std::getenv("SKINNY_PAGE") != nullptr ? std::atoi(std::getenv("SKINNY_PAGE")) : 0;
  const GemmConfig config = compiled(kernel.config);
  const Shape& tile = config.tile;
  const std::int64_t rows = is_transposed(kernel.config) ? problem.n : problem.m;
  const std::int64_t side = is_transposed(kernel.config) ? problem.m : problem.n;
  if (side > 8 * tile.n || side > 256) return;
  const std::int64_t tiles = tile_count(kernel, problem, {});
  if (tiles > 1 << 27) return;
  const std::int64_t down = ceil_div<std::int64_t>(rows, tile.m);
  const bool shares_chip = sm_count < device.sm_count;
  const bool is_hopper = config.family == Family::hopper;
  const auto k_tiles = std::max<std::int64_t>(1, ceil_div<std::int64_t>(problem.k, tile.k));
  const bool clusters = config.arch >= 90 && !shares_chip;
  const bool small = rows * problem.k * problem.batch < 6000000;
  const bool plausible = (side > tile.n / 2 || tile.n == 16 || !is_hopper) &&
                         (side <= tile.n || small || tiles < 32 || (tile.n >= 32 && side <= 2 * tile.n)) &&
                         side <= rows;
  std::vector<Schedule> all;
  const auto add = [&](int cluster, std::int64_t splits, std::int64_t tiles_down) {
    if (cluster * splits > k_tiles || (cluster > 1 && !clusters)) return;
    const auto blocks = static_cast<int>(tiles / down * tiles_down * cluster * splits);
    const int per_sm = std::min(ceil_div(blocks, sm_count), config.blocks_per_sm);
    const auto fits = [&](int resident) {
      return (228 * 1024 / resident - 1024 - inbox_bytes(config, cluster)) / (stage_bytes(config) + 16);
    };
    const int each = static_cast<int>(ceil_div(rows, tiles_down)) * tile.k * 2;
    const int enough = std::clamp(ceil_div(7000000 / each, blocks), 2, std::max(2, fits(per_sm)));
    const int roomy = std::min(2 * per_sm, config.blocks_per_sm);
    for (int stages :
         {std::max(2, fits(roomy)), enough, fits(std::max(2, per_sm)), blocks > 2 * sm_count ? fits(2) : 0}) {
      stages = is_hopper
                   ? static_cast<int>(std::min<std::int64_t>(stages, ceil_div(k_tiles, cluster * splits)))
                   : 1;
      if (stages < 1) continue;
      const Schedule schedule{.cluster = {1, 1, cluster},
                              .blocks = blocks,
                              .splits = static_cast<int>(splits),
                              .shares_chip = shares_chip,
                              .stages = stages};
      if (std::ranges::find(all, schedule) == all.end()) all.push_back(schedule);
    }
  };
  const bool very_long =
      can_split(problem) && tiles * (clusters ? 8 : 1) < sm_count && k_tiles >= (clusters ? 64 : 8);
  if (very_long) {
    for (const int per_sm : {1, 2, 3, 4}) {
      for (const int cluster : {1, 2, 4, 8}) {
        const std::int64_t splits =
            std::min({per_sm * (cluster >= 4 ? sm_count * 120 / 132 : sm_count) / (tiles * cluster),
                      k_tiles / cluster / 2, workspace_bytes / PartialSums(problem).bytes()});
        if (splits > 1 && per_sm <= (is_hopper ? 2 : config.blocks_per_sm) &&
            ((per_sm == 1 && cluster == 2) || plausible))
          add(cluster, splits, down);
      }
    }
  }
  int best = 1;
  for (int cluster = 2; cluster <= 8 && clusters; ++cluster) {
    if (cluster <= k_tiles && tiles * cluster <= sm_count) best = cluster;
  }
  add(best, 1, down);
  if (plausible && !very_long) {
    for (const int cluster : {1, 2, 4, 8, 3, 6}) {
      for (const int per_sm : {1, 2, 3, 4, 6, 8}) {
        const std::int64_t wanted =
            per_sm * (cluster > 2 ? sm_count * (cluster % 4 == 0 ? 120 : 126) / 132 : sm_count) /
            (cluster * (tiles / down));
        if (!is_hopper || config.a != Major::crosswise || wanted <= down || wanted > 2 * down ||
            (cluster % 3 == 0 && per_sm > 1) || (cluster > 2 && per_sm > 2))
          continue;
        add(cluster, 1, ceil_div(rows, rows_in_each(rows, wanted)));
      }
      if ((cluster == 1 || tiles * cluster <= (cluster <= 2 ? 8 : 4.1) * sm_count) &&
          (cluster * 4 >= best || k_tiles <= 8))
        add(cluster, 1, down);
    }
  }
  std::ranges::stable_sort(
      all, {}, [&](const Schedule& one) { return skinny_cycles(kernel, one, problem, device, sm_count); });
  for (std::size_t i = 12U * page; i < std::min<std::size_t>(all.size(), 12U * page + 12); ++i)
    schedules.add(all[i]);
  if (page > 0 && schedules.begin() == schedules.end()) schedules.add(all[0]);
}

double skinny_cycles(const KernelRow& kernel, const Schedule& schedule, const Problem& problem,
                     const DeviceFacts& device, int sm_count) {
  const GemmConfig config = compiled(kernel.config);
  const Shape& tile = config.tile;
  const auto m = static_cast<double>(is_transposed(kernel.config) ? problem.n : problem.m);
  const auto n = static_cast<double>(is_transposed(kernel.config) ? problem.m : problem.n);
  const bool is_hopper = config.family == Family::hopper;
  const int bytes = size_of(config.input);
  const int parts = schedule.cluster.k * schedule.splits;
  const double k_tiles = std::ceil(std::ceil(static_cast<double>(problem.k) / tile.k) / parts);
  const int stages = is_hopper ? schedule.stages : config.stages - 1;
  const int shared = is_hopper ? stages * stage_bytes(config) + inbox_bytes(config, schedule.cluster.k)
                               : kernel.shared_bytes;
  const int resident = std::clamp(device.shared_bytes_per_sm / (shared + 1024), 1, config.blocks_per_sm);
  const double load = static_cast<double>(schedule.blocks) /
                      (schedule.cluster.k > 3 && resident == 1 ? sm_count * 0.9 : sm_count);
  const double per_sm = std::ceil(load);
  const double waves = std::ceil(per_sm / resident);
  const double rows =
      m / (schedule.blocks / (parts * std::ceil(n / tile.n) * static_cast<double>(problem.batch))) +
      std::min<double>(n, tile.n);
  const double rate = is_hopper ? 1700
                      : config.family == Family::simt
                          ? (is_complex(config.input) ? 160 / bytes : 75) * (per_sm > 1 ? 1 : 0.7)
                      : bytes == 8 ? 80
                                   : 700 / bytes;
  const bool aligned = lines_aligned(problem.a.data, problem.a.ld * bytes, 16) &&
                       lines_aligned(problem.b.data, problem.b.ld * bytes, 16);
  const double stage = std::max(rows * tile.k * bytes /
                                    (is_hopper ? 48
                                     : aligned ? 35
                                               : 12),
                                tile.m * tile.n * tile.k / rate);
  const double dram = static_cast<double>(problem.batch) *
                      ((m + n) * static_cast<double>(problem.k) + 2.0 * m * n) * bytes / 2600 *
                      (load > 1 ? 1 + 0.35 * (per_sm / load - 1) : 1);
  const double latency = waves * (k_tiles / stages * 1400 + 1000) - 2000;
  const double epilogue = per_sm / resident * tile.m * tile.n * (schedule.cluster.k > 1 ? 0.4 : 0.25);
  return 2600 + (resident > per_sm ? 0 : 500) + std::max({dram, latency, per_sm * k_tiles * stage}) +
         0.08 * per_sm * k_tiles * stage + epilogue +
         (schedule.splits > 1
              ? 2200 + static_cast<double>(schedule.splits * PartialSums(problem).bytes()) / 600
              : 0) +
         (is_hopper ? 0 : 600);
}

}  // namespace tgblas
