// A strip of sums <-> the matrix C, in any of its three orders and in any output type.
#pragma once

#include "iterator/elements.hpp"
#include "iterator/predicated_tile_iterator.hpp"
#include "layout/output_order.hpp"

namespace tgblas {

struct OutputMatrix {
  std::byte* data = nullptr;
  std::int64_t ld = 0;
  RowColumn extent;
  DataType type{};
};

// The strip starts at a multiple of its width, which is strip_columns at most.
template <class T, OutputOrder order, class Map>
class AccumulatorTileIterator {
  using Memory = PredicatedTileIterator<T, Map>;

 public:
  using Fragment = std::array<std::array<Widened<T>, Map::vector>, Map::accesses>;

  TG_DEVICE AccumulatorTileIterator(const OutputMatrix& c, RowColumn origin, int thread)
      : memory_({.data = c.data + element_offset(order, origin, c.ld) * bytes_of<T>,
                 .pitch_bytes = line_pitch(order, c.ld) * bytes_of<T>,
                 .extent = pitch_linear(order, {c.extent.row - origin.row, c.extent.column - origin.column})},
                {0, 0}, thread) {}

  // To a later strip, which the edge must cut in the same way.
  TG_DEVICE void advance(int strips) { memory_.template advance<Rank::strided>(strips); }

  [[nodiscard]] TG_DEVICE Fragment load() const {
    const auto words = memory_.load();
    Fragment fragment{};
    TG_UNROLL
    for (int i = 0; i < Map::accesses; ++i) {
      TG_UNROLL
      for (int j = 0; j < Map::vector; ++j) fragment[i][j] = element<T>(words[i], j);
    }
    return fragment;
  }

  TG_DEVICE void store(const Fragment& fragment) const {
    typename Memory::Fragment words{};
    TG_UNROLL
    for (int i = 0; i < Map::accesses; ++i) words[i] = packed<T>(fragment[i]);
    memory_.store(words);
  }

 private:
  Memory memory_;
};

}  // namespace tgblas
