#include <algorithm>
#include <cmath>

#include "core/alignment.hpp"
#include "kernels/common/tma_fed_config.hpp"
#include "kernels/split_k/partial_sums.hpp"
#include "select/cost_model.hpp"

namespace tgblas {
namespace {

// Real multiply-adds that one SM does in a cycle with this kernel's instruction, from NVIDIA's data sheets.
// Those for sm_90's plain floats are measured.
double peak_rate(const GemmConfig& config, int arch) {
  const bool data_centre = arch == 70 || arch == 80 || arch == 90;
  if (config.input == DataType::f64 || config.input == DataType::c64) {
    if (!data_centre) return 2;
    if (config.family == Family::simt) return arch == 90 ? 64 : 32;
    return 64;
  }
  if (config.family == Family::simt && arch == 90 && config.sum != DataType::i32)
    return config.warps.k > 1 ? 80 : 108;
  if (config.family == Family::simt) return arch > 80 && config.sum != DataType::i32 ? 128 : 64;
  const double half_rate = arch == 90 ? 1300 : arch == 80 ? 1024 : 512;
  // A GeForce makes float sums at half the rate. On Volta they only take more registers to feed.
  const double float_sums = !data_centre ? 0.5 : config.family == Family::volta ? 0.95 : 1;
  return half_rate * 2 / size_of(config.input) * (config.sum == DataType::f32 ? float_sums : 1);
}

// Bytes that one SM can take from L2, and from DRAM, in a cycle while all the others do too.
constexpr double l2_bytes_per_cycle = 32;
constexpr double dram_bytes_per_cycle = 17;

// A split K adds a second launch, and the partial sums' trip to L2 and back.
double adding_cycles(const Schedule& schedule, const Problem& problem, double bytes_per_cycle = 700) {
  if (schedule.splits == 1) return 0;
  return 4000 + static_cast<double>(schedule.splits * PartialSums(problem).bytes()) / bytes_per_cycle;
}

double dram_cycles(const Problem& problem, const DeviceFacts& device) {
  return bytes_moved(problem) / (dram_bytes_per_cycle * device.sm_count * dram_speed_per_sm(device));
}

// Fitted to an H100 and an H200. With loads out of the way, what counts is how many warps share a scheduler.
double tma_fed_cycles(const KernelRow& kernel, const Schedule& schedule, const Problem& problem,
                      const DeviceFacts& device, int sm_count) {
  const GemmConfig& config = kernel.config;
  const Shape& tile = config.tile;

  const int resident = resident_blocks(kernel, device);
  const double k_tiles = std::ceil(static_cast<double>(problem.k) / tile.k / schedule.splits);
  const double products = k_tiles * tile.m * tile.n * tile.k;
  const double rate = 119 * (1 - 4.0 * (tile.m + tile.n) / (tile.m * tile.n));  // The rest goes to loads.
  const double ends =
      1500 + 1.0 * tile.m * tile.n * (size_of(config.sum) + config.warps.k) / l2_bytes_per_cycle;
  const auto round = [&](int together) {
    const bool has_lone_warps = together * kernel.threads <= warpgroup_size;
    return together * products / rate * (has_lone_warps ? 1.15 : 1) + (together > 0 ? ends : 0);
  };
  const int blocks_per_sm = ceil_div(schedule.blocks, sm_count);
  const int full_rounds = blocks_per_sm / resident;
  const double rest = round(blocks_per_sm % resident);
  // An SM's blocks end together, so the first SMs to come free take more than their share of the last round.
  const double crowding = full_rounds > 0 && rest > 0 ? 0.3 * (round(resident) - rest) : 0;
  const double work = full_rounds * round(resident) + rest + crowding;
  return 2500 + std::max(work, dram_cycles(problem, device)) + adding_cycles(schedule, problem, 1400);
}

// The time that such a row's loop takes, over that of its tensor cores alone.
double double_mma_slowness(const GemmConfig& config, const Problem& problem) {
  // TMA is slow to fill most of a tile with zeros.
  const int short_sides = (2 * problem.m <= config.tile.m ? 1 : 0) + (2 * problem.n <= config.tile.n ? 1 : 0);
  if (is_tma_fed(config)) return 1.02 + 0.24 * short_sides;
  if (config.needs_alignment) return 1.06;
  const auto is_aligned = [&](const Operand& operand) {
    return lines_aligned(operand.data, operand.ld * size_of(config.input), 16);
  };
  return is_aligned(problem.a) && is_aligned(problem.b) ? 1.08 : 1.15;
}

// Fitted to an H200. The tensor cores are the limit, so what counts is the SM with the most blocks.
double double_mma_cycles(const KernelRow& kernel, const Schedule& schedule, const Problem& problem,
                         const DeviceFacts& device, int sm_count) {
  const GemmConfig& config = kernel.config;
  const Shape& tile = config.tile;
  const int resident = resident_blocks(kernel, device);
  const int blocks_per_sm = ceil_div(schedule.blocks, sm_count);

  const double k_tiles = std::ceil(static_cast<double>(problem.k) / tile.k / schedule.splits);
  const double products = k_tiles * tile.m * tile.n * tile.k * (is_complex(config.input) ? 4 : 1);
  const double loop = products / 128 * double_mma_slowness(config, problem);
  const double ends = 1.0 * tile.m * tile.n * size_of(config.sum) / (6 * resident);
  // A block on its own has none to hide its waits. The lockstep row for f64 loses more in its last round.
  const bool ends_unevenly = blocks_per_sm > resident && config.input == DataType::f64 && !is_tma_fed(config);
  const double idle = blocks_per_sm == 1 ? 0.2 : ends_unevenly ? 0.4 : 0.1;
  const double work = blocks_per_sm * (loop + ends) + idle * loop;
  return 4500 + std::max(work, dram_cycles(problem, device)) + adding_cycles(schedule, problem, 2200);
}

}  // namespace

// Blocks that share an SM take turns at its units, and hide each other's waits.
double lockstep_cycles(const KernelRow& kernel, const Schedule& schedule, const Problem& problem,
                       const DeviceFacts& device, int sm_count) {
  if (is_double_mma(kernel.config)) return double_mma_cycles(kernel, schedule, problem, device, sm_count);
  if (is_tma_fed(kernel.config)) return tma_fed_cycles(kernel, schedule, problem, device, sm_count);
  constexpr double memory_latency = 600;
  constexpr double step_latency = 40;
  constexpr double shared_bytes_per_cycle = 128;
  const GemmConfig& config = kernel.config;
  const Shape& tile = config.tile;
  const int element_bytes = size_of(config.input);

  const auto load_cycles = [&](const Operand& operand, std::int64_t side, int tile_rows) {
    const double rows =
        static_cast<double>(side) / static_cast<double>(ceil_div<std::int64_t>(side, tile_rows));
    const std::int64_t pitch = operand.ld * element_bytes;
    const int pieces = lines_aligned(operand.data, pitch, 16)  ? 1
                       : lines_aligned(operand.data, pitch, 4) ? 2
                                                               : 8 / element_bytes;
    return rows * tile.k * element_bytes * pieces / (config.arch == 90 ? 48 : l2_bytes_per_cycle);
  };
  const double real_products = is_complex(config.input) ? 4 : 1;
  const double multiply = real_products * tile.m * tile.n * tile.k / peak_rate(config, device.arch);
  const double load = load_cycles(problem.a, problem.m, tile.m) + load_cycles(problem.b, problem.n, tile.n);
  const double fragments = 1.0 * (tile.m * config.warps.n + tile.n * config.warps.m) * tile.k *
                           element_bytes / shared_bytes_per_cycle;
  const double busy = std::max(multiply, load) + 0.2 * (load + fragments);
  const double waiting = memory_latency / (config.stages - 1) + step_latency;

  const double blocks_per_sm = std::ceil(static_cast<double>(schedule.blocks) / sm_count);
  const double together = std::min<double>(blocks_per_sm, resident_blocks(kernel, device));
  const double k_tiles = std::ceil(static_cast<double>(problem.k) / tile.k / schedule.splits);
  const double epilogue = 1.0 * tile.m * tile.n * (config.warps.k + 3) / l2_bytes_per_cycle;
  // With one warp, a scheduler idles while shared memory answers. Measured on sm_90 alone.
  const bool has_lone_warps =
      config.family == Family::simt && device.arch == 90 && together * kernel.threads <= warpgroup_size;
  const double per_block = k_tiles * std::max(busy * (has_lone_warps ? 1.5 : 1), waiting / together) +
                           epilogue + 3 * memory_latency / together;
  return 4000 + std::max(blocks_per_sm * per_block, dram_cycles(problem, device)) +
         adding_cycles(schedule, problem);
}

}  // namespace tgblas
