// Exhaustive checks that a layout or a map covers its tile once.
#pragma once

#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <numeric>
#include <vector>

#include "core/shape.hpp"

namespace tgblas::test {

inline bool is_each_once(std::vector<int> numbers, int count) {
  std::vector<int> all(count);
  std::iota(all.begin(), all.end(), 0);
  std::ranges::sort(numbers);
  return numbers == all;
}

template <class Layout>
void check_bijection() {
  std::vector<int> places;
  for (int line = 0; line < Layout::lines; ++line) {
    for (int i = 0; i < Layout::contiguous; ++i) {
      const int offset = Layout::offset({i, line});
      places.push_back(offset % Layout::element_bytes == 0 ? offset / Layout::element_bytes : -1);
    }
  }
  CHECK(is_each_once(places, Layout::bytes / Layout::element_bytes));
}

// Each slice of K holds every sum of the tile once, as MmaSumMap's contract says.
template <class SumMap>
void check_sum_map() {
  std::vector<int> places;
  int shared_bits = 0;
  for (int thread = 0; thread < SumMap::threads; ++thread) {
    const RowColumn origin = SumMap::origin(thread);
    REQUIRE(origin.column < SumMap::column_span);
    for (int sum = 0; sum < SumMap::rows * SumMap::columns; ++sum) {
      const int down = SumMap::row_offset(sum % SumMap::rows);
      const int across = SumMap::column_offset(sum / SumMap::rows);
      shared_bits |= (origin.row & down) | (origin.column & across);
      const int column = SumMap::k_slice(thread) * SumMap::tile_columns + origin.column + across;
      places.push_back(column * SumMap::tile_rows + origin.row + down);
    }
  }
  CHECK(shared_bits == 0);
  CHECK(is_each_once(places, SumMap::k_slices * SumMap::tile_rows * SumMap::tile_columns));
}

}  // namespace tgblas::test
