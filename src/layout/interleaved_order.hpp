// cuBLASLt's orders for int8. A matrix is cut into strips of 32 columns, ld elements apart, and each
// strip into groups of rows, which follow each other. The orders differ within a group:
//
//   col32          1 row
//   col4_4r2_8c    8 rows: the even ones and then the odd, each four of them taking turns every 4 columns
//   col32_2r_4r4   32 rows, in the order 0 1 8 9 16 17 24 25 2 3 10 11 ...
#pragma once

#include "core/problem.hpp"
#include "layout/output_order.hpp"

namespace tgblas {

constexpr int rows_in_group(Interleave order) {
  if (order == Interleave::col32_2r_4r4) return 32;
  return order == Interleave::col4_4r2_8c ? 8 : 1;
}

// The least ld. A last group is stored whole.
constexpr std::int64_t strip_elements(Interleave order, std::int64_t rows) {
  return ceil_div<std::int64_t>(rows, rows_in_group(order)) * rows_in_group(order) * strip_columns;
}

// Runs of this many columns, starting at a multiple of it, lie together in every order.
inline constexpr int interleaved_run = 4;

// Elements from one such run of a row to the next in its strip.
constexpr int run_pitch(Interleave order) {
  return order == Interleave::col4_4r2_8c ? 4 * interleaved_run : interleaved_run;
}

constexpr std::int64_t interleaved_offset(Interleave order, std::int64_t row, std::int64_t column,
                                          std::int64_t ld) {
  const int in_group = static_cast<int>(row) & (rows_in_group(order) - 1);
  const int in_strip = static_cast<int>(column) & (strip_columns - 1);
  int row_start = 0;
  if (order == Interleave::col4_4r2_8c)
    row_start = in_group % 2 * 4 * strip_columns + in_group / 2 * interleaved_run;
  if (order == Interleave::col32_2r_4r4)
    row_start = ((in_group % 8 / 2 * 4 + in_group / 8) * 2 + in_group % 2) * strip_columns;
  return column / strip_columns * ld + (row - in_group) * strip_columns + row_start +
         in_strip / interleaved_run * run_pitch(order) + in_strip % interleaved_run;
}

}  // namespace tgblas
