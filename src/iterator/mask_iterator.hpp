// One thread's patch of ReLU's mask: a column-major matrix of bits.
#pragma once

#include "iterator/global_patch_iterator.hpp"

namespace tgblas {

template <class Patch>
class MaskIterator {
  static constexpr int column_bytes = Patch::row_offset(Patch::rows - 1) / 8 + 1;
  static constexpr int bytes = column_bytes * Patch::columns;

 public:
  using Bits = PatchOf<bool, Patch>;

  // The matrix's ld counts bits, and is a multiple of 8.
  TG_DEVICE MaskIterator(const OutputMatrix& mask, RowColumn origin)
      : pitch_bytes_(mask.ld >> 3),
        data_(mask.data + origin.column * pitch_bytes_ + (origin.row >> 3)),
        shift_(origin.row & 7),
        left_{mask.extent.row - origin.row, mask.extent.column - origin.column} {}

  [[nodiscard]] TG_DEVICE Bits load() const {
    std::array<std::uint32_t, bytes> loaded{};
    TG_UNROLL
    for (int byte = 0; byte < bytes; ++byte) {
      if (contains(byte)) loaded[byte] = isa::load_global<std::uint8_t>(address(byte));
    }
    Bits bits{};
    for_each_in<Patch>([&](int i, int j) {
      bits[j][i] = (loaded[bit_of(i, j) / 8] & 1U << (bit_of(i, j) % 8 + shift_)) != 0;
    });
    return bits;
  }

  // By the whole warp. The lanes that share bytes pool their bits, and the first of them stores. The
  // rest of a byte that the edge cuts stays as it is.
  TG_DEVICE void store(const Bits& bits) const {
    static_assert(Patch::byte_lanes != 0);
    isa::Registers<ceil_div(bytes, 4)> words{};
    for_each_in<Patch>([&](int i, int j) {
      if (bits[j][i] && Patch::row_offset(i) < left_.row) words[bit_of(i, j) / 32] |= 1U << bit_of(i, j) % 32;
    });
    TG_UNROLL
    for (std::uint32_t& word : words) {
      word <<= shift_;
      TG_UNROLL
      for (int lanes = 1; lanes < warp_size; lanes *= 2) {
        if ((Patch::byte_lanes & lanes) != 0) word |= isa::shuffle_xor(word, lanes);
      }
    }
    TG_UNROLL
    for (int byte = 0; byte < bytes; ++byte) {
      if (shift_ != 0 || !contains(byte)) continue;
      std::uint32_t value = words[byte / 4] >> (byte % 4 * 8);
      const int rows = left_.row - byte % column_bytes * 8;
      if (rows < 8) value |= isa::load_global<std::uint8_t>(address(byte)) & ~0U << rows;
      isa::store_global(address(byte), static_cast<std::uint8_t>(value));
    }
  }

 private:
  static constexpr int bit_of(int i, int j) { return j * column_bytes * 8 + Patch::row_offset(i); }

  [[nodiscard]] TG_DEVICE bool contains(int byte) const {
    return byte % column_bytes * 8 < left_.row && Patch::column_offset(byte / column_bytes) < left_.column;
  }

  [[nodiscard]] TG_DEVICE std::byte* address(int byte) const {
    return data_ + Patch::column_offset(byte / column_bytes) * pitch_bytes_ + byte % column_bytes;
  }

  std::int64_t pitch_bytes_;
  std::byte* data_;
  int shift_;
  RowColumn left_;
};

}  // namespace tgblas
