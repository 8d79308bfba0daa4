// A tile in TMA's swizzle -> the operands of plain multiply-adds.
#pragma once

#include "iterator/elements.hpp"
#include "layout/operand_layout.hpp"

namespace tgblas {

// So many k go once through the swizzle.
inline constexpr int k_in_run = 8;

template <class Layout>
inline constexpr int row_vector_of = Layout::major == Major::congruous ? 16 / Layout::element_bytes : 1;

// Every load is 16 bytes of one line: neighbouring rows if the tile is congruous, and neighbouring k if it
// is crosswise. A thread has `row_vector` rows in every `span`. A step is one vector deep.
template <class Layout, class Value, int span>
class LineWarpTileIterator {
  static constexpr bool congruous = Layout::major == Major::congruous;

 public:
  static constexpr int vector = 16 / bytes_of<Value>;
  static constexpr int row_vector = row_vector_of<Layout>;
  static constexpr int rows = Layout::rows / span * row_vector;

  using Fragment = std::array<std::array<Value, rows>, vector>;  // by k, then by row

  TG_DEVICE explicit LineWarpTileIterator(int first_row)
      : offset_(isa::pinned(Layout::offset(pitch_linear(Layout::major, first_row, 0)))) {}

  // `step` counts within the run, and is known at compile time.
  [[nodiscard]] TG_DEVICE Fragment load(isa::SharedAddress tile, int run, int step) const {
    static_assert(congruous || Layout::panels == 1);
    const isa::SharedAddress start = congruous ? tile + run * k_in_run * Layout::line_bytes : tile;
    const int from = congruous ? offset_ : offset_ ^ run * k_in_run * bytes_of<Value>;
    Fragment fragment{};
    TG_UNROLL
    for (int i = 0; i < rows; ++i) {
      const int line = i % row_vector;
      const PitchLinear delta = pitch_linear(Layout::major, i / row_vector * span, step * vector + line);
      const auto words = isa::load_shared<isa::Words<16>>(start + Layout::moved(from, delta));
      TG_UNROLL
      for (int j = 0; j < vector; ++j)
        (congruous ? fragment[line][i - line + j] : fragment[j][i]) = element<Value>(words, j);
    }
    return fragment;
  }

 private:
  int offset_;
};

}  // namespace tgblas
