// The order in which the tiles of C are computed.
#pragma once

#include <algorithm>

#include "core/shape.hpp"
#include "layout/divisor.hpp"

namespace tgblas {

// Tiles that run together should form a patch, not a line, so that they find each other's operands
// in L2. The order sweeps across a band of tile rows, and back across the next band, where the
// last columns of B are still cached.
struct BlockOrder {
  RowColumn tiles;
  int band = 1;  // at most tiles.row

  int layers = 1;  // times that the tiles are gone through: once for each entry of a batch, or split of K

  // These follow from the above.
  Divisor per_layer{tiles.row * tiles.column};
  Divisor per_band{band * tiles.column};
  Divisor per_column{band};
  Divisor per_last_column{tiles.row % std::max(band, 1)};  // where the last band is lower

  [[nodiscard]] constexpr int count() const { return tiles.row * tiles.column * layers; }

  [[nodiscard]] constexpr int layer(int index) const { return per_layer.quotient(index); }

  [[nodiscard]] constexpr RowColumn tile(int index) const {
    index -= layer(index) * tiles.row * tiles.column;
    const int band_index = per_band.quotient(index);
    const int within = index - band_index * band * tiles.column;
    const int height = std::min(int{band}, tiles.row - band_index * band);
    const int column = height == band ? per_column.quotient(within) : per_last_column.quotient(within);
    return {band_index * band + within - column * height,
            band_index % 2 == 0 ? column : tiles.column - 1 - column};
  }
};

}  // namespace tgblas
