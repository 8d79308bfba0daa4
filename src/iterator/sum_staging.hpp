// Accumulators -> shared memory, where they lie in the order of C.
#pragma once

#include <algorithm>

#include "iterator/elements.hpp"
#include "layout/output_order.hpp"

namespace tgblas {

// The first of a series of packed vectors starts the sums, and each later one is added to them.
template <class Value, std::size_t count>
TG_DEVICE void add_vector(std::array<Value, count>& sums, const isa::Words<16>& words, bool first) {
  TG_UNROLL
  for (int i = 0; i < int{count}; ++i) {
    const Value part = element<Value>(words, i);
    sums[i] = first ? part : isa::multiply_add(Value{1}, part, sums[i]);
  }
}

// A thread's sums are scattered over the tile, as its SumMap says. This stores a slice of their
// columns. With sliced K, each slice of K has a plane of its own.
template <class SumMap, class Value, OutputOrder order, int slice_columns>
class SumStaging {
  static constexpr bool column_major = order == OutputOrder::column_major;
  static_assert(SumMap::tile_columns % slice_columns == 0);

 public:
  static constexpr int vector = 16 / bytes_of<Value>;
  using Layout = typename SumMap::template Staging<bytes_of<Value>, order,
                                                   pitch_linear(order, {SumMap::tile_rows, slice_columns})>;
  static constexpr int slices = SumMap::tile_columns / slice_columns;
  static constexpr int shared_bytes = SumMap::k_slices * Layout::bytes;

  TG_DEVICE SumStaging(isa::SharedAddress staging, int thread)
      : staging_(staging),
        sums_offset_(SumMap::k_slice(thread) * Layout::bytes +
                     Layout::offset(pitch_linear(order, SumMap::origin(thread)))) {}

  // `slice` is known at compile time.
  template <class Accumulators>
  TG_DEVICE void store(const Accumulators& sums, int slice) const {
    // Offsets grow from one slice to the next, so a slice is a range of the thread's columns.
    constexpr int columns = SumMap::columns / slices;
    TG_UNROLL
    for (int j = 0; j < columns; j += run_columns) {
      TG_UNROLL
      for (int i = 0; i < SumMap::rows; i += run_rows) {
        std::array<Value, run> values{};
        TG_UNROLL
        for (int next = 0; next < run; ++next) {
          values[next] = sums.at(i + next % run_rows, slice * columns + j + next % run_columns);
        }
        const PitchLinear delta = pitch_linear(order, {SumMap::row_offset(i), SumMap::column_offset(j)});
        isa::store_shared(staging_ + Layout::moved(sums_offset_, delta), packed<Value>(values));
      }
    }
  }

  [[nodiscard]] TG_DEVICE isa::SharedAddress plane(int k_slice) const {
    return staging_ + k_slice * Layout::bytes;
  }

  // The slice as a run of vectors, line after line.
  static constexpr PitchLinear place_of(unsigned index) {
    constexpr unsigned per_line = Layout::contiguous / vector;
    return {static_cast<int>(index % per_line * vector), static_cast<int>(index / per_line)};
  }

  // One of those, added up over the planes.
  [[nodiscard]] TG_DEVICE std::array<Value, vector> load(int index) const {
    const int offset = Layout::offset(place_of(index));
    std::array<Value, vector> total{};
    TG_UNROLL
    for (int k_slice = 0; k_slice < SumMap::k_slices; ++k_slice)
      add_vector(total, isa::load_shared<isa::Words<16>>(plane(k_slice) + offset), k_slice == 0);
    return total;
  }

 private:
  // How many of a thread's sums are neighbours along a line, and are stored as one.
  static constexpr int run = [] {
    const auto offset = column_major ? SumMap::row_offset : SumMap::column_offset;
    const int longest = std::min(vector, column_major ? SumMap::rows : SumMap::columns);
    int length = 1;
    while (length < longest && offset(length) == length) length *= 2;
    return length;
  }();
  static constexpr int run_rows = column_major ? run : 1;
  static constexpr int run_columns = column_major ? 1 : run;

  isa::SharedAddress staging_;
  int sums_offset_;
};

}  // namespace tgblas
