// Which thread computes which sums without tensor cores. MmaSumMap says what a sum map is.
#pragma once

#include "layout/output_order.hpp"
#include "layout/swizzled_tile.hpp"

namespace tgblas {

// A thread's sums are squares of `vector` x `vector`: the product of one 16-byte load from each
// operand. The squares of a warp lie 8 down and 4 across, or 16 down and 2 across if the tile
// is that narrow. Warps take turns along the tile.
//
// Where a load runs along K instead, a thread's rows or columns come one by one.
template <Shape tile, Shape warps, int vector, int row_vector = vector, int column_vector = vector>
struct SimtSumMap {
  static constexpr RowColumn lanes = tile.n >= 4 * vector ? RowColumn{8, 4} : RowColumn{16, 2};
  static constexpr int tile_rows = tile.m;
  static constexpr int tile_columns = tile.n;
  static constexpr int k_slices = warps.k;
  static constexpr int threads = warps.m * warps.n * warps.k * warp_size;
  static constexpr int rows = tile.m / (lanes.row * warps.m);
  static constexpr int columns = tile.n / (lanes.column * warps.n);

  // Origins lie within this many rows and columns.
  static constexpr int row_span = row_vector * lanes.row * warps.m;
  static constexpr int column_span = column_vector * lanes.column * warps.n;
  static_assert(tile.m % row_span == 0 && tile.n % column_span == 0);

  // Eight lanes store together, and cover the warp's whole width.
  template <int element_bytes, OutputOrder order, PitchLinear shape>
  using Staging = SwizzledTile<element_bytes, shape,
                               16 * (order == OutputOrder::column_major ? 8 / lanes.column : lanes.column),
                               (order == OutputOrder::column_major ? column_vector : row_vector)>;

  static constexpr int k_slice(int thread) { return thread / warp_size / (warps.m * warps.n); }

  // Each four lanes form a square. A 16-byte load takes half as many cycles when they ask for
  // only two addresses, and this way they do, of A and of B.
  static constexpr RowColumn origin(int thread) {
    const int warp = thread / warp_size;
    const int lane = thread % warp_size;
    constexpr int squares_across = lanes.column / 2;
    return {
        (warp % warps.m * lanes.row + lane / (4 * squares_across) * 2 + lane / 2 % 2) * row_vector,
        (warp / warps.m % warps.n * lanes.column + lane / 4 % squares_across * 2 + lane % 2) * column_vector};
  }

  static constexpr int row_offset(int i) { return i / row_vector * row_span + i % row_vector; }
  static constexpr int column_offset(int j) { return j / column_vector * column_span + j % column_vector; }
};

}  // namespace tgblas
