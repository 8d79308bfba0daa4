// Exhaustive checks of a family's layouts and iterators, without its kernel.
#pragma once

#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <functional>
#include <numeric>
#include <vector>

#include "control.hpp"
#include "iterator/fragment_iterator.hpp"

namespace tgblas::test {

using isa::sim::BankConflicts;
using ThreadBody = std::function<void(int thread)>;

inline void call_body(const ThreadBody* body) { (*body)(isa::thread_index()); }

// Runs one block on the simulator, which fails it for any access outside `shared_bytes`.
inline BankConflicts run_block(int threads, int shared_bytes, const ThreadBody& body) {
  const isa::sim::ScopedSettings volta({.arch = 70});
  const ThreadBody* argument = &body;
  const MaybeError error = isa::launch(
      isa::entry_of<call_body>(), {.threads = threads, .shared_bytes = shared_bytes}, &argument, nullptr);
  if (error) FAIL(error->message);
  return isa::sim::last_bank_conflicts();
}

inline bool is_each_once(std::vector<int> numbers, int count) {
  std::vector<int> all(count);
  std::iota(all.begin(), all.end(), 0);
  std::ranges::sort(numbers);
  return numbers == all;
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

// Sums whose values tell where they belong.
template <class SumMap, class Value>
struct NumberedSums {
  RowColumn origin;

  static int number(RowColumn at) { return at.column * SumMap::tile_rows + at.row; }

  [[nodiscard]] Value at(int i, int j) const {
    return static_cast<Value>(
        number({origin.row + SumMap::row_offset(i), origin.column + SumMap::column_offset(j)}));
  }
};

// The FragmentIterator brings every sum to its place in a strip, without a bank conflict.
template <class SumMap, class Value, OutputOrder order>
void check_staging() {
  using Fragments = FragmentIterator<SumMap, Value, order>;
  using Map = typename Fragments::StripMap;
  using Sums = NumberedSums<SumMap, Value>;
  int right = 0;
  const auto count_right = [&](const typename Fragments::Fragment& fragment, RowColumn strip, int thread) {
    for (int i = 0; i < Map::accesses * Map::vector; ++i) {
      const int along = Map::start(thread).contiguous + i % Map::vector;
      const int line = Map::start(thread).strided + Map::delta(i / Map::vector).strided;
      const auto [row, column] =
          order == OutputOrder::column_major ? RowColumn{along, line} : RowColumn{line, along};
      const int expected = SumMap::k_slices * Sums::number({strip.row + row, strip.column + column});
      right += fragment[i / Map::vector][i % Map::vector] == static_cast<Value>(expected) ? 1 : 0;
    }
  };
  const BankConflicts conflicts = run_block(SumMap::threads, Fragments::shared_bytes, [&](int thread) {
    const Fragments fragments(isa::shared_base(), thread);
    for (int slice = 0; slice < Fragments::slices; ++slice) {
      fragments.store(Sums{SumMap::origin(thread)}, slice);
      isa::sync_block();
      for (int strip = 0; strip < Fragments::strips; ++strip) {
        count_right(fragments.load(strip), Fragments::origin(slice, strip), thread);
      }
      isa::sync_block();
    }
  });
  CHECK(right == SumMap::tile_rows * SumMap::tile_columns);
  CHECK(conflicts.stores == 0);
  CHECK(conflicts.loads == 0);
}

// Stores the tile whose element (row, k) is value(row, k), as an OperandFeed would.
template <class Input, class Layout, int threads, class Function>
void store_tile(int thread, const Function& value) {
  using Map = ThreadMap<pitch_linear(Layout::major, Layout::rows, Layout::depth), threads,
                        16 / Layout::element_bytes>;
  std::array<Input, Map::accesses * Map::vector> elements{};
  for (int i = 0; i < Map::accesses * Map::vector; ++i) {
    const int along = Map::start(thread).contiguous + i % Map::vector;
    const int line = Map::start(thread).strided + Map::delta(i / Map::vector).strided;
    elements[i] = Layout::major == Major::congruous ? value(along, line) : value(line, along);
  }
  using Iterator = RegularTileIterator<Layout, Map>;
  Iterator(thread).store(isa::shared_base(), std::bit_cast<typename Iterator::Fragment>(elements));
  isa::sync_block();
}

}  // namespace tgblas::test
