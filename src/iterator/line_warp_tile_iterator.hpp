// A tile in TMA's swizzle -> the operands of plain multiply-adds.
#pragma once

#include "iterator/elements.hpp"
#include "layout/operand_layout.hpp"

namespace tgblas {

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

  // At `first_k`, and `step` steps on. That is known at compile time, and shares no set bit with `first_k`.
  // The tile lies on a boundary of the swizzle, so its address can join the sum before the XORs.
  [[nodiscard]] TG_DEVICE Fragment load(isa::SharedAddress tile, unsigned first_k, int step) const {
    static_assert(Layout::line_bytes == bank_row_bytes && (congruous || Layout::panels == 1));
    const unsigned lines = congruous ? first_k : 0;
    const unsigned turn = congruous ? first_k % 8 * matrix_unit_bytes : first_k * bytes_of<Value>;
    const auto from = static_cast<int>((tile + offset_ + lines * Layout::line_bytes) ^ turn);
    Fragment fragment{};
    TG_UNROLL
    for (int i = 0; i < rows; ++i) {
      const int line = i % row_vector;
      const PitchLinear delta = pitch_linear(Layout::major, i / row_vector * span, step * vector + line);
      const auto words = isa::load_shared<isa::Words<16>>(Layout::moved(from, delta));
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
