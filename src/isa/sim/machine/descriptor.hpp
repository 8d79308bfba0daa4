// wgmma's matrix descriptors, after the PTX manual's "Matrix Descriptor Format" and its canonical layouts.
#pragma once

#include <cstdint>

#include "isa/registers.hpp"
#include "swizzle.hpp"

namespace tgblas::isa::sim {

class Descriptor {
 public:
  constexpr Descriptor(std::uint64_t bits, Major major) : bits_(bits), major_(major) {}

  // No kernel uses an unswizzled layout or a base offset, so the simulator has neither.
  [[nodiscard]] constexpr bool is_modelled() const {
    constexpr std::uint64_t known_fields = 0xc000'3fff'3fff'3fff;
    return swizzle_mode() != 0 && (bits_ & ~known_fields) == 0;
  }

  // Calls visit(address, row, k) for each 16-byte chunk of `count` rows, 16 deep. The chunk holds
  // element (row, k) and the next seven: along K if crosswise, along the rows if congruous. Whatever
  // the type, elements count here as two bytes.
  template <class Visit>
  void for_each_chunk(int first_row, int count, Visit visit) const {
    const bool crosswise = major_ == Major::crosswise;
    for (int row = 0; row < count; row += crosswise ? 1 : 8) {
      for (int k = 0; k < 16; k += crosswise ? 8 : 1) visit(address_of(first_row + row, k), row, k);
    }
  }

 private:
  [[nodiscard]] constexpr int swizzle_mode() const { return static_cast<int>(bits_ >> 62); }
  [[nodiscard]] constexpr int field(int first_bit) const {
    return static_cast<int>(bits_ >> first_bit & 0x3fffU) * 16;
  }

  // Lines are as long as the swizzle, and come in groups of eight that lie `stride` apart. Where a
  // congruous operand has more rows than a line holds, the next ones lie `leading` further on.
  [[nodiscard]] constexpr SharedAddress address_of(int row, int k) const {
    const int start = field(0);
    const int leading = field(16);
    const int stride = field(32);
    const int span_log2 = 8 - swizzle_mode();
    const int span = 1 << span_log2;
    const int line = major_ == Major::crosswise ? row : k;
    const int along_line =
        major_ == Major::crosswise ? 2 * k : (2 * row & (span - 1)) + (2 * row >> span_log2) * leading;
    return swizzled(start + line / 8 * stride + line % 8 * span + along_line, span);
  }

  std::uint64_t bits_;
  Major major_;
};

}  // namespace tgblas::isa::sim
