// A Problem as a skinny kernel receives it, and each block's part of it.
#pragma once

#include "kernels/common/layers.hpp"
#include "kernels/skinny/geometry.hpp"

namespace tgblas {

struct SkinnyArguments {
  GemmArguments gemm;  // of which only C is never transposed
  bool transposed = false;
  bool splits_layers = false;  // each layer is a split of K, not an entry of a batch
  int cluster_blocks = 1;
  int k_tiles = 0;       // of each part of K, of which there is one for each split and block of a cluster
  int longer_parts = 0;  // the first, which have one tile more
  int tile_rows = 0;     // of A that a block takes
};

inline SkinnyArguments skinny_arguments(const GemmConfig& config, Problem problem, const Schedule& schedule) {
  const RowColumn extent{static_cast<int>(problem.m), static_cast<int>(problem.n)};
  if (is_transposed(config)) {
    std::swap(problem.m, problem.n);
    std::swap(problem.a, problem.b);
  }
  const int k_tiles = ceil_div(static_cast<int>(problem.k), config.tile.k);
  const int parts = schedule.splits * schedule.cluster.k;
  SkinnyArguments arguments{.gemm = gemm_arguments(compiled(config), problem, schedule),
                            .transposed = is_transposed(config),
                            .splits_layers = schedule.splits > 1,
                            .cluster_blocks = schedule.cluster.k,
                            .k_tiles = k_tiles / parts,
                            .longer_parts = k_tiles % parts,
                            .tile_rows = compiled(config).tile.m};
  arguments.gemm.c.extent = extent;
  RowColumn& tiles = arguments.gemm.order.tiles;
  const int tiles_down = schedule.blocks / (parts * tiles.column * static_cast<int>(problem.batch));
  if (tiles_down > tiles.row) {
    tiles.row = tiles_down;
    arguments.tile_rows = rows_in_each(static_cast<int>(problem.m), tiles_down);
  }
  return arguments;
}

// Neighbouring clusters take tiles side by side, which find their shared rows of A in L2.
struct SkinnyPart {
  int layer;
  RowColumn origin;
  int first_k_tile;
  int k_tiles;

  TG_DEVICE SkinnyPart(const SkinnyArguments& arguments, Shape tile) {
    auto rest = static_cast<unsigned>(isa::block_index());
    const auto take = [&](int count) {
      if (count == 1) return 0;
      const auto index = static_cast<int>(rest % static_cast<unsigned>(count));
      rest /= static_cast<unsigned>(count);
      return index;
    };
    const int rank = take(arguments.cluster_blocks);
    origin.column = take(arguments.gemm.order.tiles.column) * tile.n;
    origin.row = take(arguments.gemm.order.tiles.row) * arguments.tile_rows;
    layer = static_cast<int>(rest);
    const int part = (arguments.splits_layers ? layer * arguments.cluster_blocks : 0) + rank;
    first_k_tile = part * arguments.k_tiles + std::min(part, arguments.longer_parts);
    k_tiles = arguments.k_tiles + (part < arguments.longer_parts ? 1 : 0);
  }
};

// C, as if it ended with the block's rows of A.
TG_DEVICE RowColumn extent_of_c(const SkinnyArguments& arguments, const SkinnyPart& part) {
  const RowColumn extent = arguments.gemm.c.extent;
  const auto clipped = [&](int rows) {
    return part.origin.row + std::min(rows - part.origin.row, arguments.tile_rows);
  };
  return arguments.transposed ? RowColumn{extent.row, clipped(extent.column)}
                              : RowColumn{clipped(extent.row), extent.column};
}

TG_DEVICE FusedOutput output_of(const SkinnyArguments& arguments, const SkinnyPart& part) {
  OutputMatrix c = output_of(arguments.gemm, part.layer);
  c.extent = extent_of_c(arguments, part);
  return {c, &arguments.gemm.fusion, part.layer};
}

template <class Epilogue>
TG_DEVICE Epilogue epilogue_of(const SkinnyArguments& arguments, const SkinnyPart& part,
                               isa::SharedAddress inbox) {
  return Epilogue(arguments.transposed ? RowColumn{part.origin.column, part.origin.row} : part.origin,
                  extent_of_c(arguments, part).column, arguments.transposed, arguments.cluster_blocks, inbox);
}

}  // namespace tgblas
