#include "select/tiny_cost.hpp"

#include <algorithm>
#include <cmath>

#include "kernels/tiny/portion.hpp"

namespace tgblas {
namespace {

// Whether the lines of A and B are likely to start on multiples of so many elements.
bool lines_step_by(const Problem& problem, int elements) {
  const std::int64_t strides =
      problem.pointer_arrays ? 0 : problem.a.entries.stride | problem.b.entries.stride;
  return ((problem.a.ld | problem.b.ld | strides) & (elements - 1)) == 0;
}

// The cycles of an SM in which every worker of a block computes one tile. Fitted to an H200.
double round_cycles(const GemmConfig& config, const Problem& problem, int arch) {
  const Shape& tile = config.tile;
  const double sums = tile.m * tile.n;
  const double loads = tile.m + tile.n;
  if (config.instruction.k == 4)
    return 30 + 0.5 * sums + static_cast<double>(problem.k) * sums / 32 * (is_complex(config.input) ? 4 : 1);
  if (uses_tensor_cores(config)) {
    const auto steps = static_cast<double>(ceil_div<std::int64_t>(problem.k, tile.k));
    return 20 + 0.55 * sums + steps * loads * (lines_step_by(problem, 8) ? 1.8 : 3.5);
  }
  const int bytes = size_of(config.input);
  const bool by_vectors = tile.m == 4 && tile.n == 4 && bytes <= 4 && lines_step_by(problem, 4) &&
                          (problem.m | problem.n | problem.k) % 4 == 0;
  const bool is_double = config.sum == DataType::f64 || config.sum == DataType::c64;
  const bool has_fast_doubles = arch == 70 || arch == 80 || arch == 90;
  const double per_product = is_double ? (has_fast_doubles ? 2 : 64) : config.sum == DataType::i32 ? 2 : 1;
  const double multiplying = sums * per_product * (is_complex(config.input) ? 4 : 1) + 1.5 * loads;
  // Wide elements collide in the banks when a warp reads several entries at once.
  const bool collides = bytes >= 8 && problem.m * problem.n < 16 * tile.m * tile.n;
  const double per_load = (bytes == 2    ? 6.5
                           : tile.m == 4 ? 5.5
                                         : 4.5) *
                          (bytes == 16 ? 2 : 1) * (collides ? 2.5 : 1);
  const double loading = by_vectors ? 0 : loads * per_load;
  return 40 + 12 * sums + static_cast<double>(problem.k) * std::max(multiplying, loading);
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
  constexpr double memory_bytes_per_cycle = 18.5;  // for each SM

  const double not_overlapped = costs.not_overlapped;
  constexpr double lone_warp_slowdown = 2.5;
  const double blocks = schedule.blocks;
  const double bytes = bytes_moved(problem) / blocks;
  const double rounds = static_cast<double>(ceil_div<std::int64_t>(problem.m, config.tile.m) *
                                            ceil_div<std::int64_t>(problem.n, config.tile.n)) *
                        static_cast<double>(problem.batch) / (blocks * tiny_workers(config));
  const double round = round_cycles(config, problem, device.arch);

  const double moving = bytes / memory_bytes_per_cycle;
  const double copying = problem.pointer_arrays ? 750 + bytes / 60 : 500 + bytes / 150;
  const double issuing = copying + rounds * round;
  const double busy = std::max(moving, issuing) + not_overlapped * std::min(moving, issuing);
  const double waiting = lone_warp_slowdown * std::ceil(rounds) * round;
  const double blocks_per_sm = std::max(1.0, blocks / sm_count);
  const double starting = (config.arch >= 90 ? 4000 : 6000) + (problem.pointer_arrays ? 1500 : 0);
  return starting +
         std::max(blocks_per_sm * busy, std::max(1.0, blocks_per_sm / config.blocks_per_sm) * waiting);
}

}  // namespace tgblas
