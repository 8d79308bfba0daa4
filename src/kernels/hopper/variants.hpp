// A tile that fits C badly, or leaves the last wave half empty, wastes up to a third of the time. Kernels
// are slow to compile, so one serves many tiles. Its arguments say how many of its columns to use, and
// whether it is turned: given B and A, to compute the transpose of C.
#pragma once

#include "kernels/config.hpp"

namespace tgblas {

inline constexpr int width_step = 16;
inline constexpr int panel_columns = 64;  // of 16 bits, in a line of 128 bytes

// The choices cost a little in every tile. The widest gathering kernels would lose more by that than they
// gain. So would those with one consumer, but for the one of three panels.
constexpr bool has_variants(const GemmConfig& kernel) {
  const Shape& tile = kernel.tile;
  if (kernel.family != Family::hopper || size_of(kernel.input) != 2 || tile.n <= panel_columns) return false;
  if (kernel.form == Form::gathering) return tile.m >= 128 && tile.n <= 2 * panel_columns;
  return kernel.form == Form::tiled && (tile.m >= 128 || ceil_div(tile.n, panel_columns) == 3);
}

// Only TMA stores a turned tile, and a gathering kernel cannot count on that.
constexpr bool can_turn(const GemmConfig& kernel) {
  return has_variants(kernel) && kernel.form == Form::tiled;
}

// The widths are those that end in the kernel's last panel.
constexpr int narrowest_width(const GemmConfig& kernel) {
  return has_variants(kernel) ? (kernel.tile.n - 1) / panel_columns * panel_columns + width_step
                              : kernel.tile.n;
}

constexpr int count_of_widths(const GemmConfig& kernel) {
  return (kernel.tile.n - narrowest_width(kernel)) / width_step + 1;
}

constexpr int count_of_variants(const GemmConfig& kernel) {
  return count_of_widths(kernel) * (can_turn(kernel) ? 2 : 1);
}

constexpr GemmConfig narrowed_to(GemmConfig config, int width) {
  config.tile.n = config.instruction.n = width;
  return config;
}

// There and back.
constexpr GemmConfig turn(const GemmConfig& config) {
  GemmConfig other = transposed(config);
  other.turned = !config.turned;
  return other;
}

// A row's tile as its kernel sees it.
constexpr GemmConfig unturned(const GemmConfig& row) { return row.turned ? turn(row) : row; }

}  // namespace tgblas
