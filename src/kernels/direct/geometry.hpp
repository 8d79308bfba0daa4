// What the selector and the launch of a direct kernel must agree on.
#pragma once

#include "core/alignment.hpp"
#include "core/problem.hpp"
#include "layout/line_classes.hpp"

namespace tgblas {

inline constexpr int direct_warps = 4;  // of a block

// A tile's columns are equally misaligned, and it starts above its rows by as much.
struct DirectTiles {
  int boundary_bytes;
  int strip_rows;  // that one warp takes, a tile at a time
  int down;        // in strips
  LineClasses across;

  // DRAM is slow to write parts of its 32-byte sectors. But a small C would leave too much of its tiles empty
  // if they started on those.
  DirectTiles(const Shape& tile, const Problem& problem, int tiles_in_strip)
      : boundary_bytes(problem.m >= 128 && problem.n >= 192 ? 32 : 16),
        strip_rows(tiles_in_strip * tile.m),
        across(static_cast<int>(problem.n), 2 * problem.ldc, boundary_bytes, tile.n) {
    const std::int64_t steps = problem.ldc | (problem.batch > 1 ? problem.c_entries.stride : 0);
    const bool is_aligned = !problem.pointer_arrays && lines_aligned(problem.c, 2 * steps, boundary_bytes);
    down = ceil_div(static_cast<int>(problem.m) + (is_aligned ? 0 : boundary_bytes / 2 - 1), strip_rows);
  }

  [[nodiscard]] std::int64_t in_entry() const { return std::int64_t{down} * across.tiles; }
};

}  // namespace tgblas
