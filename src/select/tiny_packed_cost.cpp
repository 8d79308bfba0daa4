// The time of a plan for a packed tiny row. Memory, the schedulers and shared memory work side by side.
#include <algorithm>
#include <cmath>

#include "kernels/tiny/packed_sizes.hpp"
#include "select/bank_passes.hpp"
#include "select/cycle_math.hpp"
#include "select/tiny_cost.hpp"

namespace tgblas {
namespace {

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

double passing_tile(const GemmConfig& config, const Problem& problem, const PackedCosts& costs) {
  const auto [loads, stores] = passes_of_tile(config, problem);
  return loads.least * costs.load_pass + loads.conflicts * costs.load_conflict +
         stores.least * costs.store_pass + stores.conflicts * costs.store_conflict;
}

}  // namespace

double packed_cycles(const GemmConfig& config, const Schedule& schedule, const Problem& problem,
                     const DeviceFacts& device, int sm_count, const PackedCosts& costs) {
  const auto batch = static_cast<double>(problem.batch);
  const auto steps = static_cast<double>(ceil_div<std::int64_t>(problem.k, config.tile.k));
  const double in_portion = std::min<double>(batch, packed_entries(config, problem, schedule.portion_bytes));
  const double issuing = issuing_tile(config, steps, costs);
  const double passing = passing_tile(config, problem, costs);
  const int tiles = tiles_in(config, extent_of(problem));

  // For each entry.
  const auto written = static_cast<double>(problem.m * problem.n * size_of(problem.output));
  const double moving = (bytes_moved(problem) / batch + written * costs.written_byte) /
                        (costs.bytes_per_cycle * dram_speed_per_sm(device));
  const bool is_ragged =
      ((problem.m * problem.k) | (problem.n * problem.k)) * size_of(problem.input) % image_chunk_bytes != 0;
  const double scattering = !problem.pointer_arrays ? 0
                            : is_ragged             ? costs.per_ragged_entry
                                                    : costs.per_pointer_entry;
  const double working =
      std::max(tiles * issuing + costs.per_portion / in_portion, tiles * passing) + scattering;

  const double portions = std::ceil(batch / in_portion);
  const double in_busiest_sm = std::ceil(portions / sm_count) * in_portion;
  const double busy = overlapped(batch / sm_count * moving, in_busiest_sm * working, costs.not_overlapped);

  // Few blocks leave an SM waiting for their warps.
  const double rounds = std::ceil(in_portion / entries_at_once(config, extent_of(problem)));
  const double multiplying = rounds * (issuing * costs.lone_warp + passing * costs.lone_pass);
  const double waiting = std::ceil(portions / schedule.blocks) *
                         std::max<double>(multiplying, costs.per_portion * costs.lone_mover);

  // Nothing hides the loads of the first portions, nor the stores of the last.
  const double ends = schedule.blocks * in_portion / sm_count * moving * costs.first_portion;
  return costs.launch + (problem.pointer_arrays ? costs.launch_with_pointers : 0) + ends +
         slowest_of(busy, waiting);
}

}  // namespace tgblas
