// Shared memory -> the operands of wgmma. This is Hopper's WarpTileIterator: its fragment is a
// descriptor, and the tensor cores do the loading.
#pragma once

#include "isa.hpp"
#include "layout/operand_layout.hpp"

namespace tgblas {

inline constexpr int wgmma_rows = 64;

template <class Layout>
class WarpgroupTileIterator {
  static constexpr int step_depth = 32 / Layout::element_bytes;

  // A descriptor counts in units of 16 bytes. Its fields are the address (bit 0), the distance
  // between panels (16), the distance between runs of eight lines (32), and the swizzle (62).
  static constexpr std::uint64_t swizzle_code = Layout::line_bytes == 128  ? 1
                                                : Layout::line_bytes == 64 ? 2
                                                                           : 3;
  static constexpr std::uint64_t high_word = swizzle_code << 62 | std::uint64_t{8 * Layout::line_bytes / 16}
                                                                      << 32;
  static constexpr std::uint32_t panel_field = Layout::panel_bytes / 16 << 16;
  static constexpr std::uint32_t address_mask = 0x3ffff;

 public:
  static constexpr int steps = Layout::depth / step_depth;

  // `first_row` starts a panel or a run of eight lines, where the swizzle moves nothing.
  TG_DEVICE explicit WarpgroupTileIterator(int first_row)
      : offset_(Layout::offset(pitch_linear(Layout::major, first_row, 0))) {}

  [[nodiscard]] TG_DEVICE std::uint64_t load(isa::SharedAddress tile, int step) const {
    const std::uint32_t start = ((tile + offset_) & address_mask) / 16 + panel_field;
    const int delta = Layout::offset(pitch_linear(Layout::major, 0, step * step_depth));
    return high_word | (start + delta / 16);
  }

 private:
  int offset_;
};

// A warp's 16 rows of congruous floats, as the registers of wgmma's A. A lane needs k and k + 4. In TMA's
// swizzle, four lines in a row share two halves of the banks, so odd lanes load their k + 4 first.
template <class Layout>
class FloatRowsIterator {
 public:
  TG_DEVICE FloatRowsIterator(int first_row, int lane)
      : is_odd_(lane % 2 == 1),
        offsets_{Layout::offset({first_row + lane / 4, lane % 4 + lane % 2 * 4}),
                 Layout::offset({first_row + lane / 4, lane % 4 + 4 - lane % 2 * 4})} {}

  // One group, as a WarpTileIterator would give it.
  [[nodiscard]] TG_DEVICE std::array<isa::Registers<4>, 1> load(isa::SharedAddress tile, int step) const {
    isa::Registers<4> registers{};
    TG_UNROLL
    for (int half = 0; half < 2; ++half) {
      const PitchLinear delta{8 * half, 8 * step};
      const auto first = isa::load_shared<std::uint32_t>(tile + Layout::moved(offsets_[0], delta));
      const auto second = isa::load_shared<std::uint32_t>(tile + Layout::moved(offsets_[1], delta));
      registers[half] = is_odd_ ? second : first;
      registers[2 + half] = is_odd_ ? first : second;
    }
    return {registers};
  }

 private:
  bool is_odd_;
  std::array<int, 2> offsets_;
};

}  // namespace tgblas
