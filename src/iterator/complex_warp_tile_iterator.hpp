// The WarpTileIterator for complex doubles, which reach the tensor cores as two real operands.
#pragma once

#include "isa.hpp"
#include "layout/mma_sum_map.hpp"

namespace tgblas {

// A step is four along K. A lane holds one element of each half of a group.
template <class Layout, int row_warps>
class ComplexWarpTileIterator {
  static constexpr int step_depth = 4;

 public:
  static constexpr int halves = Layout::rows / (8 * row_warps);
  static constexpr int steps = Layout::depth / step_depth;
  using Fragment = std::array<isa::Words<16>, halves>;  // the real part's two words, then the imaginary's

  TG_DEVICE ComplexWarpTileIterator(int row_warp, int lane)
      : offset_(Layout::offset(pitch_linear(Layout::major, row_warp * group_rows + lane / 4, lane % 4))) {}

  [[nodiscard]] TG_DEVICE Fragment load(isa::SharedAddress tile, int step) const {
    Fragment fragment{};
    TG_UNROLL
    for (int half = 0; half < halves; ++half) {
      const int row = half / 2 * group_rows * row_warps + half % 2 * 8;
      const PitchLinear delta = pitch_linear(Layout::major, row, step * step_depth);
      fragment[half] = isa::load_shared<isa::Words<16>>(tile + Layout::moved(offset_, delta));
    }
    return fragment;
  }

 private:
  int offset_;
};

}  // namespace tgblas
