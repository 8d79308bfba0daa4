// Shared memory -> the operand registers of mma.sync.
#pragma once

#include "isa.hpp"
#include "layout/mma_sum_map.hpp"
#include "layout/operand_layout.hpp"

namespace tgblas {

// In bytes, every type looks alike to mma.sync. A step along K is 32 bytes, so a group of 16 rows
// is four quarters of 8 rows x 16 bytes, and a lane holds one register of each. The instruction
// wants them in one of two orders.
enum class QuarterOrder : std::uint8_t { rows_first, k_first };

constexpr int quarter(QuarterOrder order, int row_half, int k_half) {
  return order == QuarterOrder::rows_first ? 2 * k_half + row_half : 2 * row_half + k_half;
}

// Serves A and B alike. `row_warps` warps take turns along the rows, a group at a time, and
// `k_warps` take turns along K, a step at a time.
template <class Layout, QuarterOrder order, int row_warps, int k_warps>
class WarpTileIterator {
  static constexpr int element_bytes = Layout::element_bytes;
  static constexpr bool congruous = Layout::major == Major::congruous;
  static constexpr int step_depth = 32 / element_bytes;

  // ldmatrix cannot transpose 32-bit elements, nor keep a 64-bit one in one lane.
  static constexpr bool plain_loads = element_bytes == 8 || (congruous && element_bytes == 4);

 public:
  static constexpr int groups = Layout::rows / (group_rows * row_warps);
  static constexpr int steps = Layout::depth / (step_depth * k_warps);
  static constexpr bool paired = congruous && element_bytes == 1;  // see MmaSumMap
  using Fragment = std::array<isa::Registers<4>, groups>;

  TG_DEVICE WarpTileIterator(int row_warp, int k_warp, int lane)
      : offset_(Layout::offset(lane_start(row_warp * group_rows, k_warp * step_depth, lane))),
        even_bytes_(lane % 4 < 2 ? 0x6420 : 0x2064) {}

  [[nodiscard]] TG_DEVICE Fragment load(isa::SharedAddress tile, int step) const {
    Fragment fragment{};
    TG_UNROLL
    for (int group = 0; group < groups; ++group) {
      const int row = group * group_rows * row_warps;
      const int k = step * step_depth * k_warps;
      if constexpr (plain_loads) {
        fragment[group] = load_plainly(tile, row, k);
      } else if constexpr (paired) {
        fragment[group] = unzip_rows(isa::ldmatrix<true>(address(tile, row, k)));
      } else {
        fragment[group] = isa::ldmatrix<congruous>(address(tile, row, k));
      }
    }
    return fragment;
  }

 private:
  // The place that a lane names when its warp loads the group at (row, k).
  static constexpr PitchLinear lane_start(int row, int k, int lane) {
    const int matrix = lane / 8;
    const int line = lane % 8;
    const int row_half = order == QuarterOrder::rows_first ? matrix % 2 : matrix / 2;
    const int k_half = order == QuarterOrder::rows_first ? matrix / 2 : matrix % 2;
    if (plain_loads) return pitch_linear(Layout::major, row + lane / 4, k + lane % 4);
    if (!congruous)
      return pitch_linear(Layout::major, row + 8 * row_half + line, k + k_half * step_depth / 2);
    if (!paired) return pitch_linear(Layout::major, row + 8 * row_half, k + 8 * k_half + line);
    // A lane needs four neighbours along K, and gets two from each of two matrices. Lines 4 to 7
    // take the two the other way round, or they would collide with lines 0 to 3.
    const int pair = (matrix % 2) ^ (line / 4);
    return pitch_linear(Layout::major, row, k + 16 * (matrix / 2) + 4 * (line / 2) + 2 * pair + line % 2);
  }

  [[nodiscard]] TG_DEVICE isa::SharedAddress address(isa::SharedAddress tile, int row, int k) const {
    return tile + Layout::moved(offset_, pitch_linear(Layout::major, row, k));
  }

  [[nodiscard]] TG_DEVICE isa::Registers<4> load_plainly(isa::SharedAddress tile, int row, int k) const {
    isa::Registers<4> quarters{};
    TG_UNROLL
    for (int half = 0; half < 2; ++half) {
      if constexpr (element_bytes == 8) {
        const auto words = isa::load_shared<isa::Words<8>>(address(tile, row + 8 * half, k));
        quarters[quarter(order, half, 0)] = words[0];
        quarters[quarter(order, half, 1)] = words[1];
      } else {
        quarters[quarter(order, half, 0)] = isa::load_shared<std::uint32_t>(address(tile, row + 8 * half, k));
        quarters[quarter(order, half, 1)] =
            isa::load_shared<std::uint32_t>(address(tile, row + 8 * half, k + 4));
      }
    }
    return quarters;
  }

  // ldmatrix transposes bytes in twos, so each register holds an even and an odd row at two k.
  // This finishes the transposition in registers.
  [[nodiscard]] TG_DEVICE isa::Registers<4> unzip_rows(const isa::Registers<4>& zipped) const {
    isa::Registers<4> quarters{};
    TG_UNROLL
    for (std::size_t half = 0; half < 2; ++half) {
      const auto k_half = static_cast<int>(half);
      quarters[quarter(order, 0, k_half)] =
          isa::permute_bytes(zipped[2 * half], zipped[2 * half + 1], even_bytes_);
      quarters[quarter(order, 1, k_half)] =
          isa::permute_bytes(zipped[2 * half], zipped[2 * half + 1], even_bytes_ + 0x1111);
    }
    return quarters;
  }

  int offset_;
  std::uint32_t even_bytes_;
};

}  // namespace tgblas
