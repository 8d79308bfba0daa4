// Which thread holds which sums after mma.sync (from Turing on) or wgmma.
#pragma once

#include "layout/operand_layout.hpp"
#include "layout/output_order.hpp"

namespace tgblas {

// Tensor cores work on groups of 16 rows of an operand, as two halves of 8.
inline constexpr int group_rows = 16;

// A sum map tells the epilogue that a thread holds `rows` x `columns` sums, of which (i, j) belongs
// at origin(thread) + (row_offset(i), column_offset(j)). The origin and the offsets share no set bit.
//
// Warps take turns along the tile, a group at a time. A narrow slice of the tile is then the same
// few registers of every thread. The halves of a `paired` group are its even and its odd rows.
template <Shape tile, Shape warps, bool paired_m = false, bool paired_n = false>
struct MmaSumMap {
  static constexpr int tile_rows = tile.m;
  static constexpr int tile_columns = tile.n;
  static constexpr int k_slices = warps.k;
  static constexpr int threads = warps.m * warps.n * warps.k * warp_size;
  static constexpr int rows = tile.m / (8 * warps.m);
  static constexpr int columns = tile.n / (4 * warps.n);
  static_assert(tile.m % (group_rows * warps.m) == 0 && tile.n % (group_rows * warps.n) == 0);

  // Origins lie within this many columns.
  static constexpr int column_span = group_rows * warps.n;

  // The distance between the rows, and between the columns, of neighbouring lanes.
  static constexpr int lane_row_step = paired_m ? 2 : 1;
  static constexpr int lane_column_step = paired_n ? 4 : 2;

  // The layout in which the epilogue can store these sums to shared memory without bank conflicts.
  template <int element_bytes, OutputOrder order, PitchLinear shape>
  using Staging = std::conditional_t<
      order == OutputOrder::column_major,
      SwizzledTile<element_bytes, shape, plain_unit_bytes, lane_column_step>,
      SwizzledTile<element_bytes, shape, 4 * lane_column_step * element_bytes, lane_row_step>>;

  static constexpr Shape warp_of(int thread) {
    const int warp = thread / warp_size;
    return {warp % warps.m, warp / warps.m % warps.n, warp / (warps.m * warps.n) % warps.k};
  }

  static constexpr int k_slice(int thread) { return warp_of(thread).k; }

  static constexpr RowColumn origin(int thread) {
    const int lane = thread % warp_size;
    return {warp_of(thread).m * group_rows + lane / 4 * lane_row_step,
            warp_of(thread).n * group_rows + lane % 4 * lane_column_step};
  }

  static constexpr int row_offset(int i) { return i / 2 * group_rows * warps.m + i % 2 * (paired_m ? 1 : 8); }

  static constexpr int column_offset(int j) {
    return j / 4 * group_rows * warps.n + (paired_n ? j % 4 : j / 2 % 2 * 8 + j % 2);
  }

  // An instruction gives a lane two columns of one half of a group. This is column j's place among
  // all of them, in the order of the instructions.
  static constexpr int issue_order(int j) { return paired_n ? j / 4 * 4 + j % 2 * 2 + j / 2 % 2 : j; }
};

}  // namespace tgblas
