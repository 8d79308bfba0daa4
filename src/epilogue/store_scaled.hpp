// The last step of every epilogue but TMA's: C = alpha sums + beta C, for one strip.
#pragma once

#include "epilogue/scale.hpp"
#include "iterator/accumulator_tile_iterator.hpp"

namespace tgblas {

template <class Output, OutputOrder order, class Map, class Value, class Fragment>
TG_DEVICE void store_scaled(const OutputMatrix& matrix, const Scale<Value>& scale, Fragment sums,
                            RowColumn origin, int thread) {
  const AccumulatorTileIterator<Output, order, Map> c(matrix, origin, thread);
  Fragment old{};
  if (scale.reads_c()) old = c.load();
  TG_UNROLL
  for (int i = 0; i < Map::accesses; ++i) {
    TG_UNROLL
    for (int j = 0; j < Map::vector; ++j) sums[i][j] = scale(sums[i][j], old[i][j]);
  }
  c.store(sums);
}

}  // namespace tgblas
