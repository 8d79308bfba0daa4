// The lines of a matrix, sorted by how far they start past a boundary.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

#include "core/shape.hpp"

namespace tgblas {

// Lines that are `period` apart are equally misaligned. So a tile takes such lines, and moves its
// start back to the boundary: all its vectors are then aligned, and none needs shifting.
struct LineClasses {
  int period_bits = 0;
  int tiles = 0;

  constexpr LineClasses() = default;
  constexpr LineClasses(int lines, std::int64_t pitch_bytes, int boundary_bytes, int tile_lines)
      : period_bits(std::countr_zero(static_cast<unsigned>(boundary_bytes)) -
                    std::countr_zero(static_cast<unsigned>(pitch_bytes | boundary_bytes))) {
    const int span = tile_lines * period();
    tiles = lines / span * period() + std::min(lines % span, period());
  }

  [[nodiscard]] constexpr int period() const { return 1 << period_bits; }

  [[nodiscard]] constexpr int first_line(int tile, int tile_lines) const {
    const int within = tile & (period() - 1);
    return (tile - within) * tile_lines + within;
  }
};

}  // namespace tgblas
