// Runs iterators on the simulator, without a kernel around them.
#pragma once

#include <functional>

#include "control.hpp"
#include "iterator/fragment_iterator.hpp"
#include "support/layout_checks.hpp"

namespace tgblas::test {

using isa::sim::BankConflicts;
using ThreadBody = std::function<void(int thread)>;

inline void call_body(const ThreadBody* body) { (*body)(isa::thread_index()); }

// The simulator fails the launch for any race, and for any access outside the shared bytes.
inline BankConflicts run_grid(int arch, const isa::LaunchShape& shape, const ThreadBody& body) {
  const isa::sim::ScopedSettings chip({.arch = arch});
  const ThreadBody* argument = &body;
  const MaybeError error = isa::launch(isa::entry_of<call_body>(), shape, &argument, nullptr);
  if (error) FAIL(error->message);
  return isa::sim::last_bank_conflicts();
}

// On the oldest chip.
inline BankConflicts run_block(int threads, int shared_bytes, const ThreadBody& body) {
  return run_grid(70, {.threads = threads, .shared_bytes = shared_bytes}, body);
}

template <class Input>
Input as_input(int number) {
  if constexpr (std::is_same_v<Input, Half>) {
    return to_half(static_cast<float>(number));
  } else if constexpr (is_complex_v<Input>) {
    return narrowed<Input>({1.0 * number, -2.0 * number});
  } else {
    return static_cast<Input>(number);
  }
}

// Sums whose values tell where they belong. Each slice of K has a weight of its own.
template <class SumMap, class Value>
struct NumberedSums {
  RowColumn origin;
  int k_slice = 0;

  static int number(RowColumn at) { return at.column * SumMap::tile_rows + at.row; }

  [[nodiscard]] Value at(int i, int j) const {
    return as_input<Value>(
        number({origin.row + SumMap::row_offset(i), origin.column + SumMap::column_offset(j)}) << k_slice);
  }
};

// Where element `index` of a thread's fragment of a strip belongs.
template <class Map>
RowColumn place_in_strip(OutputOrder order, int thread, int index) {
  const int along = Map::start(thread).contiguous + index % Map::vector;
  const int line = Map::start(thread).strided + Map::delta(index / Map::vector).strided;
  return order == OutputOrder::column_major ? RowColumn{along, line} : RowColumn{line, along};
}

// The FragmentIterator brings every sum to its place in a strip, without a bank conflict.
template <class SumMap, class Value, OutputOrder order>
void check_staging() {
  using Fragments = FragmentIterator<SumMap, Value, order>;
  CAPTURE(order);
  using Map = typename Fragments::StripMap;
  using Sums = NumberedSums<SumMap, Value>;
  int right = 0;
  const auto count_right = [&](const typename Fragments::Fragment& fragment, RowColumn strip, int thread) {
    for (int i = 0; i < Map::accesses * Map::vector; ++i) {
      const auto [row, column] = place_in_strip<Map>(order, thread, i);
      const int expected =
          ((1 << SumMap::k_slices) - 1) * Sums::number({strip.row + row, strip.column + column});
      right += fragment[i / Map::vector][i % Map::vector] == as_input<Value>(expected) ? 1 : 0;
    }
  };
  const BankConflicts conflicts = run_block(SumMap::threads, Fragments::shared_bytes, [&](int thread) {
    const Fragments fragments(isa::shared_base(), thread);
    for (int slice = 0; slice < Fragments::slices; ++slice) {
      fragments.store(Sums{SumMap::origin(thread), SumMap::k_slice(thread)}, slice);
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
