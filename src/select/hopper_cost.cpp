#include <algorithm>
#include <cmath>

#include "core/alignment.hpp"
#include "select/cost_model.hpp"

namespace tgblas {
namespace {

constexpr double multiply_adds_per_cycle = 2048;
constexpr int element_bytes = 2;

// The time of two things that run side by side: the longer, and more as they come closer, since
// they then hold each other up.
double overlapped(double first, double second) {
  return std::sqrt(std::sqrt(first * first * first * first + second * second * second * second));
}

// The same, where a deep queue between the two lets them come closer still.
double buffered(double first, double second) { return std::sqrt(overlapped(first * first, second * second)); }

// One operand, as the clusters divide it.
struct Side {
  const Operand* operand;
  double rows;
  int tile_rows;
  int cluster_rows;

  [[nodiscard]] double clusters() const { return std::ceil(rows / cluster_rows); }
};

// What one element costs TMA, against one of a whole, aligned line.
double tma_effort(const Side& side, double waves, const HopperCosts& costs) {
  const Operand& operand = *side.operand;
  const auto aligned = [&](int bytes) {
    return lines_aligned(operand.data, operand.ld * element_bytes, bytes);
  };
  const double alignment = aligned(128) ? 1 : aligned(32) ? costs.off_cache_line : costs.off_sector;
  const bool short_lines = operand.major == Major::congruous && side.tile_rows * element_bytes % 128 != 0;

  // One wave lasts as long as its slowest cluster, which is at the edge. Many waves average out.
  const double at_edge = side.clusters() - side.rows / side.cluster_rows;
  const double on_average = at_edge / side.clusters();
  const double outside = on_average + (at_edge - on_average) / waves;
  return alignment * (short_lines ? costs.short_lines : 1) * (1 + outside * (costs.zero_fill - 1));
}

}  // namespace

double hopper_cycles(const KernelRow& kernel, const Schedule& schedule, const Problem& problem, int sm_count,
                     const HopperCosts& costs) {
  const Shape& tile = kernel.config.tile;
  const Shape& cluster = schedule.cluster;
  const Side a{&problem.a, static_cast<double>(problem.m), tile.m, tile.m * cluster.m};
  const Side b{&problem.b, static_cast<double>(problem.n), tile.n, tile.n * cluster.n};
  const auto k = static_cast<double>(problem.k);
  const auto batch = static_cast<double>(problem.batch);

  const double tiles_per_sm = batch * schedule.splits * a.clusters() * b.clusters() * cluster.m * cluster.n /
                              std::min(schedule.blocks, sm_count);
  const double waves = std::ceil(tiles_per_sm);

  const double stage_elements = (tile.m + tile.n) * tile.k;
  const double own_rows =
      tile.m * tma_effort(a, waves, costs) / cluster.n + tile.n * tma_effort(b, waves, costs) / cluster.m;
  const double ask = own_rows * tile.k * element_bytes / costs.tma_bytes_per_cycle *
                     (cluster.m > 1 && cluster.n > 1 ? costs.both_multicast : 1);
  const double receive = stage_elements * element_bytes / costs.sm_bytes_per_cycle;
  const double multiply = tile.m * tile.n * tile.k / multiply_adds_per_cycle;
  const double stage = kernel.config.form == Form::gathering
                           ? overlapped(multiply, 4.0 * (tile.m + tile.n)) + 200
                           : buffered(multiply, overlapped(ask, receive)) + costs.per_stage;
  const double work = (waves - (waves - tiles_per_sm) * costs.last_wave_rebate) *
                      (std::ceil(k / tile.k / schedule.splits) * stage + costs.per_tile);

  const auto reads = [&](const Side& side, const Side& other) {
    return side.rows * k * (other.clusters() > 1 ? 1 + costs.second_read : 1);
  };
  const double dram = batch * (reads(a, b) + reads(b, a) + a.rows * b.rows * costs.write) * element_bytes /
                      costs.dram_bytes_per_cycle;

  return costs.launch + (cluster == Shape{} ? 0 : costs.cluster_launch) +
         costs.per_first_element * stage_elements + overlapped(work, dram) +
         costs.per_last_sum * tile.m * tile.n;
}

}  // namespace tgblas
