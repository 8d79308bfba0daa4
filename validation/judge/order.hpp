// cuBLASLt's orders of storage. Each stores a matrix as lines that are a leading dimension apart.
#pragma once

#include <cstdint>

#include "judge/portable.hpp"

namespace tgblas::validation {

// The values are those of cublasLtOrder_t. A line of the last three holds 32 columns.
enum class Order : std::uint8_t { columns, rows, col32, col4_4r2_8c, col32_2r_4r4 };

struct Cell {
  std::int64_t row = 0;
  std::int64_t column = 0;
};

struct Slot {
  std::int64_t along = 0;
  std::int64_t line = 0;
};

PORTABLE constexpr bool is_interleaved(Order order) { return order >= Order::col32; }

// The length of a line, and the number of lines.
PORTABLE constexpr Slot extent_of(Order order, std::int64_t rows, std::int64_t columns) {
  if (order == Order::columns) return {rows, columns};
  if (order == Order::rows) return {columns, rows};
  const int tile_rows = order == Order::col32 ? 1 : order == Order::col4_4r2_8c ? 8 : 32;
  return {(rows + tile_rows - 1) / tile_rows * tile_rows * 32, (columns + 31) / 32};
}

PORTABLE constexpr Slot slot_of(Order order, Cell cell) {
  const std::int64_t row = cell.row;
  const std::int64_t column = cell.column % 32;
  const std::int64_t line = cell.column / 32;
  switch (order) {
    case Order::columns:
      return {row, cell.column};
    case Order::rows:
      return {cell.column, row};
    case Order::col32:
      return {row * 32 + column, line};
    case Order::col4_4r2_8c:
      return {row / 8 * 256 + row % 2 * 128 + column / 4 * 16 + row % 8 / 2 * 4 + column % 4, line};
    default:
      return {row / 32 * 1024 + row % 8 / 2 * 256 + row % 32 / 8 * 64 + row % 2 * 32 + column, line};
  }
}

PORTABLE constexpr Cell cell_at(Order order, Slot slot) {
  const std::int64_t along = slot.along;
  switch (order) {
    case Order::columns:
      return {along, slot.line};
    case Order::rows:
      return {slot.line, along};
    case Order::col32:
      return {along / 32, slot.line * 32 + along % 32};
    case Order::col4_4r2_8c:
      return {along / 256 * 8 + along / 4 % 4 * 2 + along / 128 % 2,
              slot.line * 32 + along / 16 % 8 * 4 + along % 4};
    default:
      return {along / 1024 * 32 + along / 64 % 4 * 8 + along / 256 % 4 * 2 + along / 32 % 2,
              slot.line * 32 + along % 32};
  }
}

}  // namespace tgblas::validation
