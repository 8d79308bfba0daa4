// The time of a plan for a packed tiny row. Memory, the schedulers and shared memory work side by side.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "kernels/tiny/packed_sizes.hpp"
#include "select/tiny_cost.hpp"

namespace tgblas {
namespace {

// For a warp that takes neighbouring elements from each of several lines. Nothing pads them apart.
double bank_passes(std::int64_t lines, std::int64_t line_elements, DataType type, const PackedCosts& costs) {
  constexpr std::int64_t bank_bytes = 128;
  const std::int64_t bytes = size_of(type);
  const std::int64_t in_one_bank = lines * std::gcd(line_elements * bytes, bank_bytes) / bank_bytes;
  const std::int64_t least = std::max<std::int64_t>(1, bytes * warp_size / bank_bytes);
  return static_cast<double>(least) +
         costs.conflict * static_cast<double>(std::max<std::int64_t>(0, in_one_bank - least));
}

double issuing_tile(const GemmConfig& config, double steps, const PackedCosts& costs) {
  const double sums = config.tile.m * config.tile.n;
  const double lines = steps * (config.tile.m + config.tile.n);
  const double parts = is_complex(config.input) ? 2 : 1;
  const double products = parts * parts * sums * steps * config.tile.k;
  if (size_of(config.input) <= 2) {
    const bool has_bytes = config.input == DataType::i8 || config.input == DataType::ci8;
    return costs.per_tile + parts * sums * costs.narrow_sum + lines * costs.narrow_line +
           (has_bytes ? products * costs.byte_product : 0);
  }
  const bool widens = config.input == DataType::f32 || config.input == DataType::c32;
  const double conversions = widens ? parts * (sums + lines * config.tile.k) * costs.widened : 0;
  return costs.per_tile + parts * (sums * costs.wide_sum + lines * costs.wide_line) +
         std::max(conversions, products * costs.double_product);
}

double passes_of_tile(const GemmConfig& config, const Problem& problem, double steps,
                      const PackedCosts& costs) {
  const auto loading = [&](const Operand& operand, int tile_rows, std::int64_t rows) {
    const double passes = operand.major == Major::crosswise
                              ? bank_passes(std::min<std::int64_t>(8, rows), problem.k, problem.input, costs)
                              : bank_passes(std::min<std::int64_t>(4, problem.k), rows, problem.input, costs);
    return passes * steps * tile_rows * config.tile.k / warp_size;
  };
  const double storing = bank_passes(std::min<std::int64_t>(8, problem.n), problem.m, problem.output, costs) *
                         config.tile.m * config.tile.n / warp_size;
  return costs.load_pass *
             (loading(problem.a, config.tile.m, problem.m) + loading(problem.b, config.tile.n, problem.n)) +
         costs.store_pass * storing;
}

}  // namespace

double packed_cycles(const GemmConfig& config, const Schedule& schedule, const Problem& problem, int sm_count,
                     const PackedCosts& costs) {
  const auto batch = static_cast<double>(problem.batch);
  const auto steps = static_cast<double>(ceil_div<std::int64_t>(problem.k, config.tile.k));
  const double in_portion = std::min<double>(batch, packed_entries(config, problem, schedule.portion_bytes));
  const double issuing = issuing_tile(config, steps, costs);
  const double passing = passes_of_tile(config, problem, steps, costs);
  const int tiles = tiles_in(config, extent_of(problem));

  const double entries = std::max(in_portion, batch / sm_count);
  const auto written = static_cast<double>(problem.m * problem.n * size_of(problem.output));
  const double moving =
      entries * (bytes_moved(problem) / batch + written * costs.written_byte) / costs.bytes_per_cycle;
  const double working =
      entries * std::max({tiles * issuing + costs.per_portion / in_portion, tiles * passing,
                          problem.pointer_arrays ? double{costs.per_pointer_entry} : 0});
  const double busy = std::max(moving, working) + costs.not_overlapped * std::min(moving, working);

  // Few blocks leave an SM waiting for their warps.
  const double rounds = std::ceil(in_portion / entries_at_once(config, extent_of(problem)));
  const double multiplying = rounds * issuing * costs.lone_warp;
  const double portions = batch / in_portion / schedule.blocks;
  const double waiting = portions * std::max<double>(multiplying, costs.per_portion * costs.lone_mover);
  return costs.launch + (problem.pointer_arrays ? costs.launch_with_pointers : 0) + std::max(busy, waiting);
}

}  // namespace tgblas
