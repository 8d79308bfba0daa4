// A Problem, as a kernel receives it.
#pragma once

#include "epilogue/scale.hpp"
#include "iterator/accumulator_tile_iterator.hpp"
#include "kernels/row.hpp"
#include "layout/block_order.hpp"

namespace tgblas {

struct GemmArguments {
  GlobalMatrix a;
  GlobalMatrix b;
  OutputMatrix c;
  ScaleArguments scale;
  BlockOrder order;  // of whole clusters' tiles
  int k_tiles = 0;
};

// The selector has seen to it that sizes and the number of tiles fit an int.
inline GemmArguments gemm_arguments(const GemmConfig& config, const Problem& problem,
                                    const Schedule& schedule) {
  const auto m = static_cast<int>(problem.m);
  const auto n = static_cast<int>(problem.n);
  const auto k = static_cast<int>(problem.k);
  const auto matrix = [&](const Operand& operand, int rows) {
    // The iterators that load are also the ones that store, so their pointer is not const.
    return GlobalMatrix{.data = static_cast<std::byte*>(const_cast<void*>(operand.data)),
                        .pitch_bytes = operand.ld * size_of(problem.input),
                        .extent = pitch_linear(operand.major, rows, k),
                        .conjugate = operand.conjugate};
  };
  const RowColumn tiles{ceil_div(m, config.tile.m * schedule.cluster.m),
                        ceil_div(n, config.tile.n * schedule.cluster.n)};
  return {.a = matrix(problem.a, m),
          .b = matrix(problem.b, n),
          .c = {.data = static_cast<std::byte*>(problem.c),
                .ld = problem.ldc,
                .extent = {m, n},
                .type = problem.output},
          .scale = scale_arguments(problem),
          .order = {.tiles = tiles, .band = std::min(schedule.band, tiles.row)},
          .k_tiles = ceil_div(k, config.tile.k)};
}

}  // namespace tgblas
