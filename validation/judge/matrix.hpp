// A matrix inside a larger buffer, and a recipe for its contents.
#pragma once

#include <cstddef>
#include <cstdint>

#include "judge/element.hpp"
#include "judge/order.hpp"

namespace tgblas::validation {

struct Position {
  std::int64_t row = 0;
  std::int64_t column = 0;
  std::int64_t entry = 0;  // of the batch
  int part = 0;            // 1 for an imaginary part
};

// As stored, once for each entry of a batch. The rest of the buffer is padding.
// An index counts real numbers, of which a complex element has two. Every other figure counts elements.
struct Matrix {
  void* buffer = nullptr;
  Element element{};
  std::int64_t rows = 0;
  std::int64_t columns = 0;
  std::int64_t ld = 1;
  std::int64_t first = 0;  // the padding before the matrix
  std::int64_t size = 0;   // of the buffer
  int parts = 1;
  std::int64_t entries = 1;
  std::int64_t stride = 0;  // entries coincide, follow each other, or take turns within each column
  bool reversed = false;    // the last column comes first, as in a vector with a negative increment
  Order order = Order::columns;

  PORTABLE std::int64_t indices() const { return size * parts; }
  PORTABLE std::size_t buffer_bytes() const {
    return static_cast<std::size_t>(indices()) * bytes_of(element);
  }

  PORTABLE std::int64_t start_of(std::int64_t entry) const {
    return first + (stride < 0 ? entry - (entries - 1) : entry) * stride;
  }
  PORTABLE void* data(std::int64_t entry = 0) const {
    return static_cast<std::byte*>(buffer) + start_of(entry) * parts * bytes_of(element);
  }

  PORTABLE std::int64_t index_of(Position at) const {
    const Slot slot = slot_of(order, {at.row, reversed ? columns - 1 - at.column : at.column});
    return (start_of(at.entry) + slot.along + slot.line * ld) * parts + at.part;
  }

  PORTABLE std::int64_t step() const { return stride < 0 ? -stride : stride; }
  PORTABLE bool takes_turns() const {
    const std::int64_t length = extent_of(order, rows, columns).along;
    return step() >= length && (entries - 1) * step() + length <= ld;
  }

  // Whether entries share some elements but not all, as sliding windows do. Only an input's may, and
  // position_of() does not work for them.
  PORTABLE bool overlaps() const {
    const Slot extent = extent_of(order, rows, columns);
    return entries > 1 && stride != 0 && !takes_turns() && step() < (extent.line - 1) * ld + extent.along;
  }

  // Padding before the matrix gets a negative row.
  PORTABLE Position position_of(std::int64_t index) const {
    const std::int64_t offset = (parts == 1 ? index : index / 2) - first;
    if (offset < 0) return {offset, 0};

    Slot slot{offset % ld, offset / ld};
    std::int64_t entry = 0;
    if (entries > 1 && stride != 0) {
      entry = (takes_turns() ? slot.along : offset) / step();
      slot = takes_turns() ? Slot{slot.along % step(), slot.line}
                           : Slot{offset % step() % ld, offset % step() / ld};
      if (stride < 0) entry = entries - 1 - entry;
    }
    const Cell cell = cell_at(order, slot);
    Position at{cell.row, cell.column, entry, parts == 1 ? 0 : static_cast<int>(index % 2)};
    if (reversed) at.column = columns - 1 - at.column;
    return at;
  }

  // An interleaved order rounds the sides up to whole tiles.
  PORTABLE bool tiles_contain(Position at) const {
    const Slot extent = extent_of(order, rows, columns);
    return is_interleaved(order) && at.row >= 0 && at.row < extent.along / 32 &&
           at.column < extent.line * 32 && at.entry >= 0 && at.entry < entries;
  }

  PORTABLE bool contains(Position at) const {
    return at.row >= 0 && at.row < rows && at.column >= 0 && at.column < columns && at.entry >= 0 &&
           at.entry < entries;
  }
};

enum class Pattern : std::uint8_t {
  normal,      // mean 0 and standard deviation `amount`
  integers,    // uniform from -amount to amount; from -128 where that is 127
  constant,    // `amount`
  cancelling,  // `amount` in the upper half of the rows and -amount in the lower
  poison,      // NaN
  ramp,        // the number of the row
  // The rest are drawn, and round in a sum, as the first does.
  positive,        // uniform from 0 to `amount`
  scattered,       // normal, times 2 to a power that is uniform from -amount to amount
  graded_rows,     // the same, but the power goes from -amount in the first row to amount in the last
  graded_columns,  // likewise
  specials,        // normal, but one in `amount` is infinite, NaN, subnormal or 0
};

struct Values {
  Pattern pattern = Pattern::normal;
  double amount = 1;

  constexpr bool rounds() const { return pattern == Pattern::normal || pattern >= Pattern::positive; }
};

// What a buffer holds is a pure function of this, so nothing is copied aside to remember it.
struct Contents {
  Matrix matrix;
  Values values;
  std::uint64_t seed = 0;
};

}  // namespace tgblas::validation
