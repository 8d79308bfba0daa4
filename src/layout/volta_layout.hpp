// The layouts of an operand tile of halves for Volta, which has no ldmatrix: each lane loads its
// own 16 bytes. See VoltaSumMap for the rows that each lane takes.
#pragma once

#include "layout/operand_layout.hpp"

namespace tgblas {

// Shared memory serves 16-byte accesses to eight lanes at a time, which is two quads. Where each
// lane has a line to itself, their lines are 0 to 3 and 8 to 11. Swapping lines 4 to 7 with lines
// 8 to 11, in every 16, makes those eight neighbours, which the usual swizzle keeps apart.
template <int element_size, PitchLinear shape>
struct InterleavedTile : SwizzledTile<element_size, shape, matrix_unit_bytes> {
  static_assert(shape.strided % 16 == 0);

  static constexpr int offset(PitchLinear at) { return Swizzled::offset(interleaved(at)); }
  static constexpr int moved(int from, PitchLinear delta) {
    return Swizzled::moved(from, interleaved(delta));
  }

 private:
  using Swizzled = SwizzledTile<element_size, shape, matrix_unit_bytes>;

  static constexpr PitchLinear interleaved(PitchLinear at) {
    return {at.contiguous, (at.strided & ~12) | (at.strided & 4) << 1 | (at.strided & 8) >> 1};
  }
};

// One line for each k. Two quads read 32 neighbouring bytes from each of four lines.
template <int row_count, int k_count>
struct VoltaCongruous : SwizzledTile<2, PitchLinear{row_count, k_count}, plain_unit_bytes> {
  static constexpr Major major = Major::congruous;
  static constexpr int rows = row_count;
  static constexpr int depth = k_count;
};

// One line for each row.
template <int row_count, int k_count>
struct VoltaCrosswise : InterleavedTile<2, PitchLinear{k_count, row_count}> {
  static constexpr Major major = Major::crosswise;
  static constexpr int rows = row_count;
  static constexpr int depth = k_count;
};

template <Major major, int rows, int depth>
using VoltaLayout =
    std::conditional_t<major == Major::congruous, VoltaCongruous<rows, depth>, VoltaCrosswise<rows, depth>>;

}  // namespace tgblas
