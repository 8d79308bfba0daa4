#include "select/tiny_cost.hpp"

#include <algorithm>
#include <cmath>

#include "kernels/tiny/portion.hpp"
#include "select/bank_passes.hpp"
#include "select/cycle_math.hpp"

namespace tgblas {
namespace {

// Whether the lines of A and B are likely to start on multiples of so many elements.
bool lines_step_by(const Problem& problem, int elements) {
  const std::int64_t strides =
      problem.pointer_arrays ? 0 : problem.a.entries.stride | problem.b.entries.stride;
  return ((problem.a.ld | problem.b.ld | strides) & (elements - 1)) == 0;
}

double round_of_threads(const GemmConfig& config, const Problem& problem, int arch, const TinyCosts& costs) {
  const Shape& tile = config.tile;
  const double sums = tile.m * tile.n;
  const double loads = tile.m + tile.n;
  const int bytes = size_of(config.input);
  const bool by_vectors = tile.m == 4 && tile.n == 4 && bytes <= 4 && !is_complex(config.input) &&
                          lines_step_by(problem, 4) && (problem.m | problem.n | problem.k) % 4 == 0;
  const bool is_double = config.sum == DataType::f64 || config.sum == DataType::c64;
  const bool has_fast_doubles = arch == 70 || arch == 80 || arch == 90;
  const double slowness = is_double ? (has_fast_doubles ? 2 : 64) : config.sum == DataType::i32 ? 2 : 1;
  const double multiplying =
      sums * costs.thread_product * slowness * (is_complex(config.input) ? 4 : 1) + costs.thread_load * loads;
  const bool collides = bytes >= 8 && problem.m * problem.n < 16 * tile.m * tile.n;
  const double per_load = bytes >= 8   ? costs.wide_element * (bytes / 8.0)
                          : bytes == 2 ? costs.half_element
                                       : costs.element;
  const double loading = by_vectors ? 0 : loads * per_load * (collides ? costs.collisions : 1);
  return costs.thread_round + costs.thread_sum * sums +
         static_cast<double>(problem.k) * std::max(multiplying, loading);
}

double round_of_warps(const GemmConfig& config, const Problem& problem, const TinyCosts& costs) {
  const Shape& tile = config.tile;
  const double sums = tile.m * tile.n;
  const double lines = tile.m + tile.n;
  const auto steps = static_cast<double>(ceil_div<std::int64_t>(problem.k, tile.k));
  const bool is_half = size_of(config.input) == 2;
  if (is_half && lines_step_by(problem, 8)) return costs.half_sum * sums + steps * lines * costs.half_line;
  const auto [loads, stores] = passes_of_tile(config, problem);
  const double conflicts = loads.conflicts * costs.load_conflict + stores.conflicts * costs.store_conflict;
  if (is_half) return costs.gathered_sum * sums + steps * lines * costs.gathered_line + conflicts;
  const double parts = is_complex(config.input) ? 2 : 1;
  const bool widens = config.input == DataType::f32 || config.input == DataType::c32;
  const double line = widens ? costs.widened_line : costs.double_line;
  return parts * (costs.double_sum * sums +
                  steps * (parts * costs.double_product * tile.k * sums + lines * line)) +
         conflicts;
}

double unpacked_cycles(const GemmConfig& config, const Schedule& schedule, const Problem& problem,
                       const DeviceFacts& device, int sm_count, const TinyCosts& costs) {
  const double blocks = schedule.blocks;
  const double bytes = bytes_moved(problem) / blocks;
  const double entries = static_cast<double>(problem.batch) / blocks;
  const double rounds = static_cast<double>(ceil_div<std::int64_t>(problem.m, config.tile.m) *
                                            ceil_div<std::int64_t>(problem.n, config.tile.n)) *
                        entries / tiny_workers(config);
  const bool by_warps = uses_tensor_cores(config);
  const double round = by_warps ? round_of_warps(config, problem, costs)
                                : round_of_threads(config, problem, device.arch, costs);
  const double places = by_warps ? std::ceil(rounds / std::max(1.0, entries)) * costs.warp_place : 0;

  // Each piece of an entry has a copy of the short operand.
  const auto short_bytes =
      static_cast<double>(std::min(problem.m, problem.n) * problem.k * size_of(problem.input));
  const double copied = bytes + std::max(0.0, 1 - entries) * short_bytes * costs.short_operand;
  const double moving = bytes / (costs.bytes_per_cycle * dram_speed_per_sm(device));
  const double copying = problem.pointer_arrays
                             ? costs.per_block_with_pointers + copied * costs.per_byte_with_pointers
                             : costs.per_block + copied * costs.per_byte;
  const double issuing = copying + places + rounds * round;
  const double hidden = std::min(moving, issuing);
  const double busy = std::max(moving, issuing) + costs.not_overlapped * hidden;
  const double waiting = costs.lone_warp * (places + std::ceil(rounds) * round);
  const double blocks_per_sm = std::max(1.0, blocks / sm_count);
  const double together = std::min<double>(blocks_per_sm, config.blocks_per_sm);
  const double launch = (config.arch >= 90 ? 1 : 1.5) * costs.launch;
  return launch + (problem.pointer_arrays ? costs.launch_with_pointers : 0) +
         costs.first_wave * together * hidden +
         std::max(blocks_per_sm * busy, blocks_per_sm / together * waiting);
}

}  // namespace

double bytes_moved(const Problem& problem) {
  const auto m = static_cast<double>(problem.m);
  const auto n = static_cast<double>(problem.n);
  const auto k = static_cast<double>(problem.k);
  return static_cast<double>(problem.batch) *
         ((m + n) * k * size_of(problem.input) + m * n * size_of(problem.output));
}

double tiny_cycles(const GemmConfig& config, const Schedule& schedule, const Problem& problem,
                   const DeviceFacts& device, int sm_count, const TinyCosts& costs) {
  return is_packed(config) ? packed_cycles(config, schedule, problem, device, sm_count, costs.packed)
                           : unpacked_cycles(config, schedule, problem, device, sm_count, costs);
}

}  // namespace tgblas
