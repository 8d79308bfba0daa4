// A tile in shared memory whose lines are permuted to spread them over the banks.
#pragma once

#include <numeric>

#include "core/shape.hpp"

namespace tgblas {

// Shared memory serves 128 bytes at once, if no two of them are a multiple of 128 apart.
inline constexpr int bank_row_bytes = 128;

// A warp reads `unit_bytes` at the same place of several lines, which would all hit the same banks.
// XOR with the line's number sends each to a different unit of its line.
//
// A line is at most 128 bytes. A wider tile is a row of panels, each one line wide. With 16-byte
// units these are exactly TMA's 32, 64 and 128-byte swizzles. `line_step` is the distance between
// the lines that are read together.
template <int element_size, PitchLinear shape, int unit_bytes, int line_step = 1>
struct SwizzledTile {
  static constexpr int element_bytes = element_size;
  static constexpr int contiguous = shape.contiguous;
  static constexpr int lines = shape.strided;
  static constexpr int bytes = contiguous * lines * element_bytes;

  static constexpr int line_bytes = std::gcd(bank_row_bytes, bytes / lines);
  static constexpr int line_elements = line_bytes / element_bytes;
  static constexpr int panel_bytes = line_bytes * lines;
  static constexpr int panels = contiguous / line_elements;
  static_assert(line_bytes >= 32 && lines % 8 == 0);

  static constexpr int offset(PitchLinear at) {
    // Short lines that share a bank row are apart already, and take the same turn. If only one of
    // them is read at a time, units move within the whole bank row.
    constexpr bool one_at_a_time = line_step * line_bytes >= bank_row_bytes;
    constexpr int reach = one_at_a_time ? bank_row_bytes : line_bytes;
    const int turn = at.strided / (line_step * bank_row_bytes / reach) % (reach / unit_bytes);
    const int byte_in_line = at.contiguous % line_elements * element_bytes;
    return at.contiguous / line_elements * panel_bytes +
           ((at.strided * line_bytes + byte_in_line) ^ turn * unit_bytes);
  }

  // offset(p + delta) from offset(p), where p and delta share no set bit. A thread computes its own
  // offset once; each constant delta then costs one XOR at most.
  static constexpr int moved(int from, PitchLinear delta) {
    const int by = offset(delta);
    return (from ^ by % bank_row_bytes) + by / bank_row_bytes * bank_row_bytes;
  }
};

}  // namespace tgblas
