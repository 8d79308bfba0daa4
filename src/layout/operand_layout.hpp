// The two layouts of an operand tile in shared memory: `rows` along M or N, by `depth` along K.
// Each keeps the order of global memory, so that 16-byte chunks are copied whole.
#pragma once

#include <type_traits>

#include "layout/swizzled_tile.hpp"

namespace tgblas {

// ldmatrix and wgmma take 16 bytes from each of eight lines. Elements that they cannot deliver are
// read by plain loads, which take 32 bytes from each of four lines.
inline constexpr int matrix_unit_bytes = 16;
inline constexpr int plain_unit_bytes = 32;

// One line for each k.
template <int element_size, int row_count, int k_count,
          int unit_bytes = (element_size <= 2 ? matrix_unit_bytes : plain_unit_bytes)>
struct Congruous : SwizzledTile<element_size, PitchLinear{row_count, k_count}, unit_bytes> {
  static constexpr Major major = Major::congruous;
  static constexpr int rows = row_count;
  static constexpr int depth = k_count;
};

// One line for each row. Plain loads take four neighbours along K.
template <int element_size, int row_count, int k_count,
          int unit_bytes = (element_size <= 4 ? matrix_unit_bytes : 4 * element_size)>
struct Crosswise : SwizzledTile<element_size, PitchLinear{k_count, row_count}, unit_bytes> {
  static constexpr Major major = Major::crosswise;
  static constexpr int rows = row_count;
  static constexpr int depth = k_count;
};

template <Major major, int element_bytes, int rows, int depth>
using OperandLayout = std::conditional_t<major == Major::congruous, Congruous<element_bytes, rows, depth>,
                                         Crosswise<element_bytes, rows, depth>>;

// TMA swizzles 16-byte units, whatever the elements are.
template <Major major, int element_bytes, int rows, int depth>
using TmaLayout =
    std::conditional_t<major == Major::congruous, Congruous<element_bytes, rows, depth, matrix_unit_bytes>,
                       Crosswise<element_bytes, rows, depth, matrix_unit_bytes>>;

}  // namespace tgblas
