// Accumulators -> vectors in the order of C's memory, a slice of the tile at a time.
#pragma once

#include <algorithm>

#include "iterator/elements.hpp"
#include "iterator/regular_tile_iterator.hpp"
#include "iterator/with_constant.hpp"
#include "layout/operand_layout.hpp"
#include "layout/output_order.hpp"
#include "layout/thread_map.hpp"

namespace tgblas {

// A thread's sums are scattered over the tile, as its SumMap says. All threads store one slice of
// them to shared memory, and load it back in strips, as neighbouring vectors. With sliced K, each
// slice of K has a plane of its own, and loading adds the planes up in a fixed order.
template <class SumMap, class Value, OutputOrder order>
class FragmentIterator {
  static constexpr bool column_major = order == OutputOrder::column_major;
  static constexpr int slice_columns =
      std::max(SumMap::column_span, std::min(strip_columns, SumMap::tile_columns));
  static constexpr int strip_width = std::min(strip_columns, slice_columns);
  static_assert(SumMap::tile_columns % slice_columns == 0);

  static constexpr int vector = 16 / bytes_of<Value>;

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

 public:
  using Layout = typename SumMap::template Staging<bytes_of<Value>, order,
                                                   pitch_linear(order, {SumMap::tile_rows, slice_columns})>;
  using StripMap = ThreadMap<pitch_linear(order, {SumMap::tile_rows, strip_width}), SumMap::threads, vector>;
  using Fragment = std::array<std::array<Value, vector>, StripMap::accesses>;

  static constexpr int slices = SumMap::tile_columns / slice_columns;
  static constexpr int strips = slice_columns / strip_width;
  static constexpr int shared_bytes = SumMap::k_slices * Layout::bytes;

  // Within the tile.
  static constexpr RowColumn origin(int slice, int strip = 0) {
    return {0, slice * slice_columns + strip * strip_width};
  }

  TG_DEVICE FragmentIterator(isa::SharedAddress staging, int thread)
      : staging_(staging),
        sums_offset_(SumMap::k_slice(thread) * Layout::bytes +
                     Layout::offset(pitch_linear(order, SumMap::origin(thread)))),
        strip_(thread) {}

  template <class Accumulators>
  TG_DEVICE void store(const Accumulators& sums, int slice) const {
    with_constant<slices>(slice, [&](auto constant) { store_slice(sums, constant); });
  }

  [[nodiscard]] TG_DEVICE Fragment load(int strip) const {
    const isa::SharedAddress first = staging_ + Layout::offset(pitch_linear(order, {0, strip * strip_width}));
    Fragment fragment{};
    TG_UNROLL
    for (int plane = 0; plane < SumMap::k_slices; ++plane) {
      const auto words = strip_.load(first + plane * Layout::bytes);
      TG_UNROLL
      for (int i = 0; i < StripMap::accesses * vector; ++i) {
        const Value part = element<Value>(words[i / vector], i % vector);
        Value& sum = fragment[i / vector][i % vector];
        sum = plane == 0 ? part : isa::multiply_add(Value{1}, part, sum);
      }
    }
    return fragment;
  }

 private:
  template <class Accumulators>
  TG_DEVICE void store_slice(const Accumulators& sums, int slice) const {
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

  isa::SharedAddress staging_;
  int sums_offset_;
  RegularTileIterator<Layout, StripMap> strip_;
};

}  // namespace tgblas
