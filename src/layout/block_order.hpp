// The order in which the tiles of C are computed.
#pragma once

#include <algorithm>

#include "core/shape.hpp"

namespace tgblas {

// Tiles that run together should form a patch, not a line, so that they find each other's operands
// in L2. The order sweeps across a band of tile rows, and back across the next band, where the
// last columns of B are still cached.
struct BlockOrder {
  RowColumn tiles;
  int band = 1;  // at most tiles.row

  int layers = 1;  // times that the tiles are gone through: once for each entry of a batch, or split of K

  [[nodiscard]] constexpr int count() const { return tiles.row * tiles.column * layers; }

  [[nodiscard]] constexpr int layer(int index) const {
    return layers == 1 ? 0
                       : static_cast<int>(static_cast<unsigned>(index) /
                                          static_cast<unsigned>(tiles.row * tiles.column));
  }

  [[nodiscard]] constexpr RowColumn tile(int index) const {
    index -= layer(index) * tiles.row * tiles.column;
    const auto per_band = static_cast<unsigned>(band * tiles.column);
    const auto band_index = static_cast<int>(static_cast<unsigned>(index) / per_band);
    const unsigned within = static_cast<unsigned>(index) % per_band;
    const auto height = static_cast<unsigned>(std::min(band, tiles.row - band_index * band));
    const auto column = static_cast<int>(within / height);
    return {band_index * band + static_cast<int>(within % height),
            band_index % 2 == 0 ? column : tiles.column - 1 - column};
  }
};

}  // namespace tgblas
