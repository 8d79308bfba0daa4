// Into a SkewedTile and out of it.
#pragma once

#include "iterator/elements.hpp"
#include "iterator/regular_tile_iterator.hpp"
#include "layout/skewed_tile.hpp"

namespace tgblas {

// Takes vectors as they lay in global memory. It widens them, transposes crosswise ones, and
// conjugates complex ones if asked.
template <class Input, Major major, int rows, int depth, class Value, class Map>
class RegularTileIterator<SkewedTile<Input, major, rows, depth, Value>, Map> {
  using Layout = SkewedTile<Input, major, rows, depth, Value>;
  static_assert(Map::vector == Layout::vector);

 public:
  using Fragment = std::array<isa::Words<Map::vector * bytes_of<Input>>, Map::accesses>;

  TG_DEVICE explicit RegularTileIterator(int thread) : offset_(isa::pinned(offset_of(Map::start(thread)))) {}

  template <bool conjugate = false>
  TG_DEVICE void store(isa::SharedAddress tile, const Fragment& fragment) const {
    TG_UNROLL
    for (int i = 0; i < Map::accesses; ++i) {
      const isa::SharedAddress first = tile + offset_ + offset_of(Map::delta(i));
      std::array<Value, Map::vector> values{};
      TG_UNROLL
      for (int j = 0; j < Map::vector; ++j) {
        values[j] = static_cast<Value>(element<Input>(fragment[i], j));
        if constexpr (conjugate) values[j] = conjugated(values[j]);
      }
      if constexpr (major == Major::congruous) {
        isa::store_shared(first, packed<Value>(values));
      } else {
        TG_UNROLL
        for (int k = 0; k < Map::vector; ++k) isa::store_shared(first + Layout::offset(0, k), values[k]);
      }
    }
  }

 private:
  static constexpr int offset_of(PitchLinear in_source) {
    return major == Major::congruous ? Layout::offset(in_source.contiguous, in_source.strided)
                                     : Layout::offset(in_source.strided, in_source.contiguous);
  }

  int offset_;
};

// The simt family's WarpTileIterator, for A and B alike. At each step a thread takes one k, and one
// vector in every `span` rows. With sliced K, each of `k_warps` warps has its own run of k.
template <class Layout, int span, int k_warps>
class SimtWarpTileIterator {
 public:
  using Value = typename Layout::Value;
  static constexpr int steps = Layout::depth / k_warps;
  using Fragment = std::array<Value, Layout::rows / span * Layout::vector>;
  static_assert(std::has_single_bit(unsigned{steps}));

  TG_DEVICE SimtWarpTileIterator(int first_row, int k_warp)
      : offset_(isa::pinned(Layout::offset(first_row, k_warp * steps))) {}

  [[nodiscard]] TG_DEVICE Fragment load(isa::SharedAddress tile, int step) const {
    Fragment fragment{};
    TG_UNROLL
    for (int i = 0; i < Layout::rows / span; ++i) {
      const auto words = isa::load_shared<isa::Words<16>>(tile + offset_ + Layout::offset(i * span, step));
      TG_UNROLL
      for (int j = 0; j < Layout::vector; ++j) fragment[i * Layout::vector + j] = element<Value>(words, j);
    }
    return fragment;
  }

 private:
  int offset_;
};

}  // namespace tgblas
