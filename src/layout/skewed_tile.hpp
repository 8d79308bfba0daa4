// An operand tile in shared memory for threads that multiply one element at a time.
#pragma once

#include "core/data_type.hpp"
#include "layout/swizzled_tile.hpp"

namespace tgblas {

// There is one line for each k, whichever way the operand lies in global memory, and elements are
// as wide as the sums. Threads then load neighbouring rows together, and have nothing to convert.
//
// A crosswise operand is transposed on its way in, so the lanes that share one of its rows store to
// the same place of lines that are `vector` apart. Padding skews those lines into different banks.
template <class Input, Major source_major, int row_count, int k_count, class Sum = Widened<Input>>
struct SkewedTile {
  using Value = Sum;
  static constexpr Major major = source_major;
  static constexpr int rows = row_count;
  static constexpr int depth = k_count;
  static constexpr int element_bytes = bytes_of<Value>;
  static constexpr int vector = 16 / element_bytes;

  static constexpr int line_bytes = rows * element_bytes;
  static constexpr int skew_bytes = major == Major::crosswise ? bank_row_bytes / (depth / vector) : 0;
  static constexpr int bytes = depth * line_bytes + depth / vector * skew_bytes;
  static_assert(line_bytes % bank_row_bytes == 0 && depth % vector == 0 && skew_bytes % 16 == 0);

  // Offsets add up, where the two k share no set bit.
  static constexpr int offset(int row, int k) {
    return k * line_bytes + k / vector * skew_bytes + row * element_bytes;
  }
};

}  // namespace tgblas
