// A Problem, as a kernel receives it.
#pragma once

#include <limits>

#include "epilogue/fused_output.hpp"
#include "epilogue/scale.hpp"
#include "kernels/row.hpp"
#include "layout/block_order.hpp"

namespace tgblas {

// How one layer differs from the next; see layers.hpp.
struct Layers {
  // From one layer's matrix to the next. With pointer arrays, from a pointer to its matrix.
  std::int64_t a_bytes = 0;
  std::int64_t b_bytes = 0;
  std::int64_t c_bytes = 0;
  bool pointer_arrays = false;
  int split_k = 0;  // 0 unless K is split
  int last_k_tiles = 0;
};

struct PlainArguments {
  GlobalMatrix a;
  GlobalMatrix b;
  OutputMatrix c;
  ScaleArguments scale;
  BlockOrder order;  // of whole clusters' tiles
  int k_tiles = 0;   // of each layer but the last
  Layers layers;
};

struct GemmArguments : PlainArguments {
  int piece_k_tiles = 0;  // after which a wgmma kernel that can bound its drift starts afresh
  FusionArguments fusion;
};

// The selector has seen to it that sizes and the number of tiles fit an int.
inline PlainArguments plain_arguments(const GemmConfig& config, const Problem& problem,
                                      const Schedule& schedule) {
  const auto m = static_cast<int>(problem.m);
  const auto n = static_cast<int>(problem.n);
  const auto k = static_cast<int>(problem.k);
  const auto matrix = [&](const Operand& operand, int rows) {
    // The iterators that load are also the ones that store, so their pointer is not const.
    return GlobalMatrix{.data = static_cast<std::byte*>(const_cast<void*>(operand.data)),
                        .pitch_bytes = operand.ld * size_of(problem.input),
                        .extent = pitch_linear(operand.major, rows, k),
                        .conjugate = operand.conjugate,
                        .interleave = operand.interleave};
  };
  const RowColumn tiles{ceil_div(m, config.tile.m * schedule.cluster.m),
                        ceil_div(n, config.tile.n * schedule.cluster.n)};
  const auto bytes = [&](const Entries& entries, DataType type) {
    if (problem.pointer_arrays) return entries.offset * size_of(type);
    return problem.batch > 1 ? entries.stride * size_of(type) : 0;
  };
  const bool is_split = schedule.splits > 1;
  const int all_k_tiles = ceil_div(k, config.tile.k);
  const int k_tiles = ceil_div(all_k_tiles, schedule.splits);
  ScaleArguments scale = scale_arguments(problem);
  scale.deferred = is_split;
  return {.a = matrix(problem.a, m),
          .b = matrix(problem.b, n),
          .c = {.data = static_cast<std::byte*>(problem.c),
                .ld = problem.ldc,
                .extent = {m, n},
                .type = problem.output},
          .scale = scale,
          .order = {.tiles = tiles,
                    .band = std::min(schedule.band, tiles.row),
                    .layers = static_cast<int>(problem.batch) * schedule.splits},
          .k_tiles = k_tiles,
          .layers = {.a_bytes = bytes(problem.a.entries, problem.input),
                     .b_bytes = bytes(problem.b.entries, problem.input),
                     .c_bytes = is_split ? problem.c_entries.stride * size_of(problem.output)
                                         : bytes(problem.c_entries, problem.output),
                     .pointer_arrays = problem.pointer_arrays,
                     .split_k = is_split ? k_tiles * config.tile.k : 0,
                     .last_k_tiles = all_k_tiles - (schedule.splits - 1) * k_tiles}};
}

// When K is split, the fusion is left to the second kernel.
inline GemmArguments gemm_arguments(const GemmConfig& config, const Problem& problem,
                                    const Schedule& schedule) {
  return {
      plain_arguments(config, problem, schedule),
      drift_would_show(problem) ? longest_tensor_core_sum / config.tile.k : std::numeric_limits<int>::max(),
      schedule.splits > 1 ? FusionArguments{} : fusion_arguments(problem)};
}

}  // namespace tgblas
