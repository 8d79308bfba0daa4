// A matrix inside a larger buffer, and a recipe for its contents.
#pragma once

#include <cstddef>
#include <cstdint>

#include "judge/element.hpp"

namespace tgblas::validation {

struct Position {
  std::int64_t row = 0;
  std::int64_t column = 0;
};

// Column-major, as stored. Every element of the buffer that is not in the matrix is padding.
struct Matrix {
  void* buffer = nullptr;
  Element element{};
  std::int64_t rows = 0;
  std::int64_t columns = 0;
  std::int64_t ld = 1;
  std::int64_t first = 0;  // the index in the buffer of row 0, column 0
  std::int64_t size = 0;   // of the buffer, in elements

  PORTABLE void* data() const { return static_cast<std::byte*>(buffer) + first * bytes_of(element); }
  PORTABLE std::size_t buffer_bytes() const { return static_cast<std::size_t>(size) * bytes_of(element); }

  // Padding before the matrix gets a negative row.
  PORTABLE Position position_of(std::int64_t index) const {
    return {(index - first) % ld, (index - first) / ld};
  }
  PORTABLE bool contains(Position at) const {
    return at.row >= 0 && at.row < rows && at.column >= 0 && at.column < columns;
  }
};

enum class Pattern : std::uint8_t {
  normal,      // mean 0 and standard deviation `amount`
  integers,    // uniform from -amount to amount; from -128 where that is 127
  constant,    // `amount`
  cancelling,  // `amount` in the upper half of the rows and -amount in the lower
  poison,      // NaN
};

struct Values {
  Pattern pattern = Pattern::normal;
  double amount = 1;
};

// What a buffer holds is a pure function of this, so nothing is copied aside to remember it.
struct Contents {
  Matrix matrix;
  Values values;
  std::uint64_t seed = 0;
};

}  // namespace tgblas::validation
