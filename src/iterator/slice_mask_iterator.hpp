// A warp's part of ReLU's mask, for one slice: 16 rows of 32 columns. Each lane moves one column's
// 16 bits, and the lanes swap them for the bits of the sums that they hold.
#pragma once

#include "iterator/global_patch_iterator.hpp"
#include "layout/mma_sum_map.hpp"

namespace tgblas {

// The mask's columns start on two bytes, and have a multiple of 16 rows. The eight lanes that are 4
// apart hold the same eight columns, and the g-th of them moves the g-th of those.
template <class Patch>
class SliceMaskIterator {
  static_assert(Patch::rows == 2 && Patch::row_offset(1) == 8 && Patch::columns == 8);

 public:
  using Bits = PatchOf<bool, Patch>;

  // `origin` is the first slice's, and `thread` counts within the warpgroup.
  TG_DEVICE SliceMaskIterator(const OutputMatrix& mask, RowColumn origin, int thread)
      : g_(thread % warp_size / 4), pitch_bytes_(mask.ld >> 3) {
    const RowColumn at{origin.row + thread / warp_size * group_rows,
                       origin.column + thread % 4 * 2 + Patch::column_offset(g_)};
    columns_left_ = at.row < mask.extent.row ? mask.extent.column - at.column : 0;
    address_ = mask.data + at.column * pitch_bytes_ + (at.row >> 3);
  }

  [[nodiscard]] TG_DEVICE SliceMaskIterator moved(int columns) const {
    SliceMaskIterator later = *this;
    later.columns_left_ -= columns;
    later.address_ += columns * pitch_bytes_;
    return later;
  }

  // The lane's column, for spread().
  [[nodiscard]] TG_DEVICE std::uint32_t request() const {
    return columns_left_ > 0 ? isa::load_global<std::uint16_t>(address_) : 0;
  }

  [[nodiscard]] TG_DEVICE Bits spread(std::uint32_t column) const {
    const std::uint32_t other = isa::shuffle_xor(column, 4);
    const std::uint32_t pair = g_ % 2 == 0 ? column | other << 16 : other | column << 16;
    Bits bits{};
    TG_UNROLL
    for (int j = 0; j < Patch::columns; j += 2) {
      const std::uint32_t word = isa::shuffle_xor(pair, (g_ ^ j) * 4) >> g_;
      TG_UNROLL
      for (int bit = 0; bit < 4; ++bit) bits[j + bit / 2][bit % 2] = (word >> (8 * bit) & 1) != 0;
    }
    return bits;
  }

  // In each round a lane hands over half of the columns that it still has, and gets another's rows of the
  // rest.
  TG_DEVICE void store(const Bits& bits) const {
    isa::Registers<4> words{};
    for_each_in<Patch>([&](int i, int j) { words[j / 2] |= bits[j][i] ? 1U << (j % 2 * 16 + i * 8) : 0; });
    TG_UNROLL
    for (std::uint32_t& word : words) word <<= g_;
    TG_UNROLL
    for (int half = 2; half > 0; half /= 2) {
      const bool keeps_upper = (g_ & 2 * half) != 0;
      TG_UNROLL
      for (int i = 0; i < half; ++i) {
        words[i] = (keeps_upper ? words[half + i] : words[i]) |
                   isa::shuffle_xor(keeps_upper ? words[i] : words[half + i], 8 * half);
      }
    }
    const std::uint32_t pair = words[0] | isa::shuffle_xor(words[0], 4);
    if (columns_left_ > 0) isa::store_global(address_, static_cast<std::uint16_t>(pair >> (g_ % 2 * 16)));
  }

 private:
  int g_;
  std::int64_t pitch_bytes_;
  int columns_left_ = 0;
  std::byte* address_ = nullptr;
};

}  // namespace tgblas
