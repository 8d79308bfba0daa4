// What the selector and the launch of a gemv kernel must agree on. As in a skinny kernel, A is the long
// operand, and a row for a short m computes the transpose of C.
#pragma once

#include "core/alignment.hpp"
#include "core/problem.hpp"
#include "kernels/skinny/geometry.hpp"
#include "layout/line_classes.hpp"

namespace tgblas {

struct GemvTiles {
  LineClasses classes;  // of a crosswise A's rows
  int rows = 0;  // that a tile of a congruous A stores: fewer than it loads if its warps' shifts differ
  int down = 0;
  int across = 0;

  GemvTiles(const GemmConfig& row_config, const Problem& problem) {
    constexpr int chunk = 8;  // elements
    const GemmConfig config = compiled(row_config);
    const bool swaps = is_transposed(row_config);
    const Operand& a = swaps ? problem.b : problem.a;
    const auto length = static_cast<int>(swaps ? problem.n : problem.m);
    across = ceil_div(static_cast<int>(swaps ? problem.m : problem.n), config.tile.n);
    if (config.a == Major::crosswise) {
      classes = {length, 2 * a.ld, 2 * chunk, config.tile.m};
      down = classes.tiles;
    } else if (a.ld % chunk != 0) {
      rows = config.tile.m - chunk;
      down = ceil_div(length, rows);
    } else {
      const bool is_aligned = !problem.pointer_arrays &&
                              lines_aligned(a.data, problem.batch > 1 ? 2 * a.entries.stride : 0, 2 * chunk);
      rows = config.tile.m;
      down = ceil_div(length + (is_aligned ? 0 : chunk - 1), rows);
    }
  }

  [[nodiscard]] std::int64_t in_entry() const { return std::int64_t{down} * across; }
};

}  // namespace tgblas
