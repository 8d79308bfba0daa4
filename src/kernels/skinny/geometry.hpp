// What the selector and the launch of a skinny kernel must agree on.
//
// A compiled kernel's A is always the long operand. For a short m it computes the transpose of C,
// from B and A.
#pragma once

#include <cstdint>

#include "kernels/config.hpp"

namespace tgblas {

// A row for a short m names the tile and the ops as the caller sees them.
constexpr bool is_transposed(const GemmConfig& config) { return config.tile.m < config.tile.n; }

// The config of the compiled kernel that serves a row.
constexpr GemmConfig compiled(const GemmConfig& config) {
  return is_transposed(config) ? transposed(config) : config;
}

// A schedule with more blocks than whole tiles need cuts the tiles short, so that each SM gets the
// same bytes. That takes a TMA box with fewer lines.
constexpr bool cuts_tiles(const GemmConfig& config) {
  return config.family == Family::hopper && (is_transposed(config) ? config.b : config.a) == Major::crosswise;
}

// Tiles that are cut short still start on whole vectors of C.
constexpr int rows_in_each(int rows, int tiles_down) {
  constexpr int vector = 4;
  return ceil_div(ceil_div(rows, tiles_down), vector) * vector;
}

// The shared memory of a skinny_hopper block is its stages, their barriers and a cluster's inbox.
constexpr int skinny_stage_bytes(const Shape& tile) { return (tile.m + tile.n) * tile.k * 2 + 16; }
constexpr int skinny_inbox_bytes(const Shape& tile) { return tile.m * tile.n * 4 + 144; }

constexpr int skinny_hopper_bytes(const Shape& tile, int stages, int cluster) {
  return stages * skinny_stage_bytes(tile) + (cluster > 1 ? skinny_inbox_bytes(tile) : 0);
}

}  // namespace tgblas
