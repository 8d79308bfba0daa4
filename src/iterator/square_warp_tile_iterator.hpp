// Shared memory -> the operands of plain multiply-adds, from a tile in the order of global memory.
#pragma once

#include "iterator/elements.hpp"
#include "layout/swizzled_tile.hpp"

namespace tgblas {

// A thread reads squares of `vector` rows by `vector` k, one 16-byte load for each line. So the
// crosswise lines that are read together lie `vector` apart.
template <Major source_major, int element_size, int row_count, int k_count>
struct SquaresLayout
    : SwizzledTile<element_size, pitch_linear(source_major, row_count, k_count), 16, 16 / element_size> {
  static constexpr Major major = source_major;
  static constexpr int rows = row_count;
  static constexpr int depth = k_count;
};

// At each step a thread takes one square in every `span` rows. `k_warps` warps take turns along K.
template <class Layout, class Value, int span, int k_warps>
class SquareWarpTileIterator {
  static constexpr int vector = 16 / bytes_of<Value>;
  static constexpr int squares = Layout::rows / span;

 public:
  static constexpr int steps = Layout::depth / (vector * k_warps);
  using Fragment = std::array<std::array<Value, squares * vector>, vector>;  // by k, then by row

  TG_DEVICE SquareWarpTileIterator(int first_row, int k_warp)
      : offset_(isa::pinned(Layout::offset(pitch_linear(Layout::major, first_row, k_warp * vector)))) {}

  TG_DEVICE void conjugate(bool wanted) { conjugates_ = wanted; }

  [[nodiscard]] TG_DEVICE Fragment load(isa::SharedAddress tile, int step) const {
    Fragment fragment{};
    TG_UNROLL
    for (int i = 0; i < squares * vector; ++i) {
      const int line = i % vector;
      const int first = i - line;
      PitchLinear at = pitch_linear(Layout::major, i / vector * span, step * vector * k_warps);
      at.strided += line;
      const auto words = isa::load_shared<isa::Words<16>>(tile + Layout::moved(offset_, at));
      TG_UNROLL
      for (int j = 0; j < vector; ++j) {
        Value value = element<Value>(words, j);
        if constexpr (is_complex_v<Value>) value = conjugates_ ? conjugated(value) : value;
        (Layout::major == Major::congruous ? fragment[line][first + j] : fragment[j][first + line]) = value;
      }
    }
    return fragment;
  }

 private:
  int offset_;
  bool conjugates_ = false;
};

}  // namespace tgblas
