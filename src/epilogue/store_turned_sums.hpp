// A warpgroup's sums of C's transpose -> a column-major matrix of partial sums, with no staging. Four lanes
// have eight neighbours in one of its columns, which are a whole sector of memory.
#pragma once

#include "iterator/accumulator_tile_iterator.hpp"

namespace tgblas {

// `tile` is of the transpose. Each column of `c` is padded to whole sectors, and the padding may be written.
template <class SumMap, class Accumulators>
TG_DEVICE void store_turned_sums(const Accumulators& sums, const OutputMatrix& c, RowColumn tile,
                                 int thread) {
  const RowColumn within = SumMap::origin(thread);
  TG_UNROLL
  for (int i = 0; i < SumMap::rows; ++i) {
    const RowColumn first{tile.column + within.column, tile.row + within.row + SumMap::row_offset(i)};
    const int rows_left = first.column < c.extent.column ? c.extent.row - tile.column : 0;
    std::byte* const line = c.data + element_offset(OutputOrder::column_major, first, c.ld) * bytes_of<float>;
    TG_UNROLL
    for (int j = 0; j < SumMap::columns; j += 2) {
      const isa::Words<8> pair{word_of(sums.at(i, j), 0), word_of(sums.at(i, j + 1), 0)};
      if (SumMap::column_offset(j) < rows_left)
        isa::store_global(line + SumMap::column_offset(j) * bytes_of<float>, pair);
    }
  }
}

}  // namespace tgblas
