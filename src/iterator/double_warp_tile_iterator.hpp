// A tile, swizzled in 16-byte units as TMA would, -> the operands of mma.sync on doubles.
#pragma once

#include "isa.hpp"
#include "layout/mma_sum_map.hpp"

namespace tgblas {

// At each step, the four lanes of a row take four k. Which four does not matter while A and B agree, so
// they are picked to keep the lanes of one load in different banks, whichever way the tile lies.
// An element has 8 bytes, as a double or a complex float does, or 16.
template <class Layout, int row_warps>
class DoubleWarpTileIterator {
  static constexpr bool is_wide = Layout::element_bytes == 16;
  static constexpr int run = bank_row_bytes / Layout::element_bytes;  // The k of a run are XORed.
  static_assert(Layout::line_bytes == bank_row_bytes);

  static constexpr int k_of_lane(int lane) {
    return is_wide ? lane % 4 * 2 : lane % 2 * 3 + lane / 2 % 2 * 12;
  }
  static constexpr int k_of_step(int step) { return is_wide ? step % 2 : step % 2 + step / 2 % 2 * 4; }

 public:
  static constexpr int halves = Layout::rows / (8 * row_warps);
  static constexpr int steps = Layout::depth / 4;
  using Fragment =
      std::array<isa::Words<Layout::element_bytes>, halves>;  // one element of each half of a group

  TG_DEVICE DoubleWarpTileIterator(int row_warp, int lane)
      : offset_(isa::pinned(
            Layout::offset(pitch_linear(Layout::major, row_warp * group_rows + lane / 4, k_of_lane(lane))))) {
  }

  [[nodiscard]] TG_DEVICE Fragment load(isa::SharedAddress tile, int step) const {
    const int within_run = offset_ ^ Layout::offset(pitch_linear(Layout::major, 0, k_of_step(step)));
    Fragment fragment{};
    TG_UNROLL
    for (int half = 0; half < halves; ++half) {
      const int row = half / 2 * group_rows * row_warps + half % 2 * 8;
      const PitchLinear delta = pitch_linear(Layout::major, row, step * 4 / run * run);
      fragment[half] =
          isa::load_shared<typename Fragment::value_type>(tile + Layout::moved(within_run, delta));
    }
    return fragment;
  }

 private:
  int offset_;
};

}  // namespace tgblas
