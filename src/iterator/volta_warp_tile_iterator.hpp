// Shared memory -> the operand registers of Volta's mma.m8n8k4.
#pragma once

#include "isa.hpp"
#include "layout/volta_layout.hpp"

namespace tgblas {

// Serves A and B alike. A warp takes one group of 32 rows in every `span`. A step is two
// instructions deep, so a lane needs 2 x 2 operands for each group, and a load brings two: those of
// one k from a congruous tile, and those of one row from a crosswise tile.
template <class Layout, int span>
class VoltaWarpTileIterator {
  static constexpr bool congruous = Layout::major == Major::congruous;
  static constexpr int step_depth = 8;

 public:
  static constexpr int instructions = 2 * Layout::rows / span;
  static constexpr int steps = Layout::depth / step_depth;
  using Fragment = std::array<std::array<isa::Registers<2>, instructions>, 2>;  // by half of the step

  // The four lanes of a quad take neighbouring lines.
  TG_DEVICE VoltaWarpTileIterator(int quad_row, int lane)
      : offset_(Layout::offset(congruous ? PitchLinear{quad_row, lane % 4}
                                         : PitchLinear{0, quad_row + lane % 4})) {}

  [[nodiscard]] TG_DEVICE Fragment load(isa::SharedAddress tile, int step) const {
    Fragment fragment{};
    TG_UNROLL
    for (int i = 0; i < instructions; ++i) {
      PitchLinear delta = pitch_linear(Layout::major, i / 2 * span, step * step_depth);
      delta.strided += i % 2 * 4;
      const auto words = isa::load_shared<isa::Words<16>>(tile + Layout::moved(offset_, delta));
      TG_UNROLL
      for (int half = 0; half < 2; ++half) {
        auto& operand = congruous ? fragment[i % 2][i / 2 * 2 + half] : fragment[half][i];
        operand = {words[2 * half], words[2 * half + 1]};
      }
    }
    return fragment;
  }

 private:
  int offset_;
};

}  // namespace tgblas
