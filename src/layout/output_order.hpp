// The three orders in which C can lie in memory.
#pragma once

#include <cstdint>

#include "core/shape.hpp"

namespace tgblas {

enum class OutputOrder : std::uint8_t {
  column_major,
  row_major,
  interleaved_32,  // row-major strips of 32 columns, ld elements apart: cuBLASLt's COL32
};

// Within an aligned strip of this many columns, every order is pitch-linear.
inline constexpr int strip_columns = 32;

constexpr std::int64_t element_offset(OutputOrder order, RowColumn at, std::int64_t ld) {
  if (order == OutputOrder::column_major) return at.column * ld + at.row;
  if (order == OutputOrder::row_major) return at.row * ld + at.column;
  return at.column / strip_columns * ld + std::int64_t{at.row} * strip_columns + at.column % strip_columns;
}

// Elements from one line of a strip to the next.
constexpr std::int64_t line_pitch(OutputOrder order, std::int64_t ld) {
  return order == OutputOrder::interleaved_32 ? strip_columns : ld;
}

constexpr PitchLinear pitch_linear(OutputOrder order, RowColumn at) {
  return order == OutputOrder::column_major ? PitchLinear{at.row, at.column} : PitchLinear{at.column, at.row};
}

}  // namespace tgblas
