// A batch of matrices whose type and order are known only at run time.
#pragma once

#include <cstddef>

#include "layout/interleaved_order.hpp"

namespace tgblas {

struct OrderedMatrix {
  std::byte* data = nullptr;
  std::int64_t ld = 0;
  std::int64_t stride = 0;  // in elements, to the next entry
  DataType type{};
  Interleave interleave = Interleave::none;  // or else column-major
  bool transposed = false;                   // what is stored so is its transpose
  bool conjugate = false;

  [[nodiscard]] constexpr bool rows_are_contiguous() const {
    return transposed == (interleave == Interleave::none);
  }

  // Offsets add up where one of the two positions is at multiples of 32.
  [[nodiscard]] constexpr std::int64_t offset(RowColumn at) const {
    if (transposed) at = {at.column, at.row};
    return interleave == Interleave::none ? at.column * ld + at.row
                                          : interleaved_offset(interleave, at.row, at.column, ld);
  }
};

}  // namespace tgblas
