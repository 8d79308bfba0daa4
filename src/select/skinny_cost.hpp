// The time of a skinny plan on sm_90, in cycles.
#pragma once

#include <algorithm>
#include <cmath>

#include "core/alignment.hpp"
#include "kernels/skinny/geometry.hpp"
#include "kernels/split_k/partial_sums.hpp"
#include "select/skinny_plans.hpp"

namespace tgblas::skinny_cost {

// Fitted to sweeps of an H200.
inline constexpr double launch = 2800;
inline constexpr double lockstep_launch = 900;  // more, to work out the addresses
inline constexpr double late_start = 840;  // for a block that cannot be resident beside the one before it
inline constexpr double dram_bytes_per_cycle = 2585;
inline constexpr double second_read =
    0.23;                             // of an operand's bytes come from DRAM again if two tiles need them
inline constexpr double write = 3.6;  // an element of C, against one that is read
inline constexpr double sm_bytes_per_cycle = 78;
inline constexpr double l2_bytes_per_cycle = 6800;
inline constexpr double off_cache_line = 1.37;
inline constexpr double round_of_stages = 1400;   // the latency of refilling them all
inline constexpr double misaligned_stage = 2850;  // which cp.async cannot keep in flight
inline constexpr double per_wave = 260;
inline constexpr double per_sum = 0.46;
inline constexpr double per_shared_sum = 0.62;
inline constexpr double second_launch = 1450;
inline constexpr double partial_bytes_per_cycle = 1500;

// Of the limit that is not the slowest, this much still shows.
inline constexpr double unhidden = 0.12;

// As these kernels reach them, which is far below the peak.
inline double multiply_adds_per_cycle(const GemmConfig& config) {
  const int bytes = size_of(config.input);
  if (config.family == Family::hopper) return 1240;
  if (config.family == Family::simt) return is_complex(config.input) ? 147.0 / bytes : 82;
  return bytes == 8 ? 105 : 870.0 / bytes;
}

// The longest of several things that run side by side, and more as others come close to it.
template <class... Times>
double slowest_of(Times... times) {
  const auto squared = [](double value) { return value * value; };
  return std::sqrt(std::sqrt(std::sqrt((squared(squared(squared(times))) + ...))));
}

// An SM could hold `capacity` of the plan's blocks at once.
inline double cycles(const KernelRow& kernel, const Schedule& schedule, int capacity, const Problem& problem,
                     const DeviceFacts& device, int sm_count) {
  const GemmConfig& config = kernel.config;
  const bool swapped = is_transposed(config);
  const Operand& long_operand = swapped ? problem.b : problem.a;
  const Operand& short_operand = swapped ? problem.a : problem.b;
  const auto rows = static_cast<int>(swapped ? problem.n : problem.m);
  const auto columns = static_cast<int>(swapped ? problem.m : problem.n);
  const int height = std::max(config.tile.m, config.tile.n);
  const int width = std::min(config.tile.m, config.tile.n);
  const int bytes = size_of(config.input);
  const bool is_hopper = config.family == Family::hopper;
  const auto batch = static_cast<double>(problem.batch);
  const auto aligned = [&](const Operand& operand, int to) {
    return lines_aligned(problem.pointer_arrays ? nullptr : operand.data, operand.ld * bytes, to);
  };

  // The blocks of the busiest SM. After a second kernel, small clusters land anywhere.
  const int cluster = schedule.cluster.k;
  const int waves = ceil_div(schedule.blocks, std::max(1, places_for(cluster, capacity, device, sm_count)));
  const bool has_room = schedule.blocks <= capacity * sm_count / 2;
  const double crowd = has_room && (schedule.splits == 1 || cluster > 2) ? ceil_div(schedule.blocks, sm_count)
                                                                         : 1.0 * waves * capacity;

  const int parts = cluster * schedule.splits;
  const int k_tiles = ceil_div(ceil_div(static_cast<int>(problem.k), config.tile.k), parts);
  const double tiles_down = schedule.blocks / (batch * parts * ceil_div(columns, width));
  const double lines =
      rows / tiles_down + (short_operand.major == Major::congruous ? width : std::min(columns, width));
  const bool straddles = !aligned(long_operand, 128) && long_operand.ld * bytes > 128;
  const double stage_bytes = lines * config.tile.k * bytes * (straddles ? off_cache_line : 1);
  const double multiply = height * width * config.tile.k / multiply_adds_per_cycle(config);
  const double in_sm = crowd * k_tiles * std::max(stage_bytes / sm_bytes_per_cycle, multiply);
  const double in_l2 = stage_bytes * k_tiles * schedule.blocks / l2_bytes_per_cycle;

  const double reads =
      rows * (columns > width ? 1 + second_read : 1) + columns * (rows > height ? 1 + second_read : 1);
  const double in_dram = batch * bytes * (reads * static_cast<double>(problem.k) + write * rows * columns) /
                         dram_bytes_per_cycle;

  const int in_flight = is_hopper ? schedule.stages : config.stages - 1;
  const bool waits_for_each = bytes < 4 && !(aligned(long_operand, 4) && aligned(short_operand, 4));
  const double latency =
      waves * (per_wave + (waits_for_each ? k_tiles * misaligned_stage
                                          : std::max(0, k_tiles - in_flight) * round_of_stages / in_flight));

  const double sum_words = height * width * std::max(1, bytes / 4);
  const double epilogue = sum_words * (cluster > 1 ? per_shared_sum : per_sum) *
                          (is_hopper ? 1 : 0.4 * std::min<double>(crowd, capacity));
  const double second_kernel =
      schedule.splits == 1
          ? 0
          : second_launch +
                static_cast<double>(schedule.splits * PartialSums(problem).bytes()) / partial_bytes_per_cycle;
  return launch + (is_hopper ? 0 : lockstep_launch) + (capacity == 1 && !has_room ? late_start : 0) +
         slowest_of(in_dram, in_l2, in_sm, latency) + unhidden * (latency + k_tiles * multiply) + epilogue +
         second_kernel;
}

}  // namespace tgblas::skinny_cost
