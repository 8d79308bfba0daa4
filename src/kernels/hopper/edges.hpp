// TMA takes several times as long for a line past a matrix's edge as for one inside, and a cluster waits
// for its slowest block. So the last tile is moved back to end at the edge. The elements that it shares
// with its neighbour are then stored twice, with the same bits.
#pragma once

#include <algorithm>
#include <limits>

#include "kernels/hopper/epilogue_rules.hpp"

namespace tgblas {

struct MovableEdges {
  bool rows = false;
  bool columns = false;
};

// The epilogue must not read what it writes, and a moved tile must start where TMA can. With a short K,
// storing twice costs more than the loads gain.
inline MovableEdges movable_edges(const Problem& problem) {
  constexpr int shortest_k = 128;
  // Two pointer arrays may hold the same pointers.
  const bool source_may_be_c = problem.fusion.source.data == nullptr || problem.pointer_arrays;
  const bool reads_c = source_may_be_c && problem.scalars.beta != nullptr && may_read_source(problem);
  if (problem.k <= shortest_k || reads_c || problem.fusion.is_elaborate()) return {};
  const int chunk = 16 / std::min(size_of(problem.input), size_of(problem.output));
  return {problem.m % chunk == 0, problem.n % chunk == 0 || problem.b.major == Major::crosswise};
}

// No tile of C starts after this.
inline RowColumn last_origin(const GemmConfig& config, const Problem& problem) {
  const MovableEdges movable =
      config.order != OutputOrder::column_major ? MovableEdges{} : movable_edges(problem);
  const auto along = [](bool moves, std::int64_t extent, int tile) {
    return moves && extent >= tile ? static_cast<int>(extent) - tile : std::numeric_limits<int>::max();
  };
  return {along(movable.rows, problem.m, config.tile.m), along(movable.columns, problem.n, config.tile.n)};
}

}  // namespace tgblas
