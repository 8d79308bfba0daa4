// Which thread holds which sums after Volta's mma.m8n8k4. MmaSumMap says what a sum map is.
#pragma once

#include "core/data_type.hpp"
#include "layout/output_order.hpp"
#include "layout/volta_layout.hpp"

namespace tgblas {

inline constexpr int volta_group_rows = 32;

// A warp multiplies groups of 32 x 32 x 4, in 2 x 2 instructions. In each, its four quad pairs lie
// 2 x 2 as well, and multiply 8 x 8. Their rows of an operand are interleaved:
//
//   row           0-3  4-7  8-11  12-15  16-19  20-23  24-27  28-31
//   instruction    0    1    0     1      0      1      0      1
//   quad pair      0    0    1     1      0      0      1      1
//   quad          lower ------------     upper --------------------
//
// A lane's rows for both instructions are then one 16-byte load from a congruous operand.
//
// A lane's sums are neighbours only along the instruction's N. So N goes along C's lines and M
// across them, and `contiguous` and `strided` here are the instruction's N and M.
template <Shape tile, Shape warps, class Sum, OutputOrder order>
class VoltaSumMap {
  static constexpr bool column_major = order == OutputOrder::column_major;

  // Of the 8 x 8, a lane has two runs, 4 apart, in each of `lines` lines: one line of 8 halves,
  // or two lines, 2 apart, of 4 floats.
  static constexpr int run = std::is_same_v<Sum, Half> ? 4 : 2;
  static constexpr int lines = 4 / run;

  static constexpr RowColumn row_column(PitchLinear at) {
    return column_major ? RowColumn{at.contiguous, at.strided} : RowColumn{at.strided, at.contiguous};
  }

  static constexpr RowColumn per_group = row_column({4 * run, 2 * lines});

  static constexpr int contiguous_offset(int i) { return i / (2 * run) * 16 + i / run % 2 * 4 + i % run; }
  static constexpr int strided_offset(int i) { return i * run; }

 public:
  static constexpr int tile_rows = tile.m;
  static constexpr int tile_columns = tile.n;
  static constexpr int k_slices = 1;
  static constexpr int threads = warps.m * warps.n * warp_size;

  // Warps take turns along the tile, a group at a time. Origins lie within the first turn.
  static constexpr int row_span = volta_group_rows * warps.m;
  static constexpr int column_span = volta_group_rows * warps.n;
  static constexpr int rows = tile.m / row_span * per_group.row;
  static constexpr int columns = tile.n / column_span * per_group.column;
  static_assert(tile.m % row_span == 0 && tile.n % column_span == 0 && warps.k == 1);

  template <int element_bytes, OutputOrder, PitchLinear shape>
  using Staging = InterleavedTile<element_bytes, shape>;

  static constexpr int k_slice(int /*thread*/) { return 0; }

  // The first of the rows of A, and of B, that a thread's quad loads.
  static constexpr RowColumn quad_origin(int thread) {
    const int upper = thread % warp_size / 16;
    return {pair_origin(thread).row + 16 * upper, pair_origin(thread).column + 16 * upper};
  }

  static constexpr RowColumn origin(int thread) {
    const int upper = thread % warp_size / 16;
    const RowColumn within = row_column({thread % 4 / run * run, 16 * upper + thread % run});
    return {pair_origin(thread).row + within.row, pair_origin(thread).column + within.column};
  }

  static constexpr int row_offset(int i) {
    const int within = i % per_group.row;
    return i / per_group.row * row_span + (column_major ? contiguous_offset(within) : strided_offset(within));
  }

  static constexpr int column_offset(int j) {
    const int within = j % per_group.column;
    return j / per_group.column * column_span +
           (column_major ? strided_offset(within) : contiguous_offset(within));
  }

  // Where a thread keeps its sum (i, j).
  struct Source {
    RowColumn instruction;  // two to a group, either way
    int index = 0;          // among that instruction's eight sums
  };

  static constexpr Source source(int i, int j) {
    const auto [along, across] = pitch_linear(order, {i, j});
    return {row_column({along / (4 * run) * 2 + along / run % 2, across / lines}),
            along / (2 * run) % 2 * 4 + across % lines * run + along % run};
  }

 private:
  static constexpr RowColumn pair_origin(int thread) {
    const int warp = thread / warp_size;
    const RowColumn pair = row_column({thread / 8 % 2, thread / 4 % 2});
    return {warp % warps.m * volta_group_rows + 8 * pair.row,
            warp / warps.m * volta_group_rows + 8 * pair.column};
  }
};

}  // namespace tgblas
