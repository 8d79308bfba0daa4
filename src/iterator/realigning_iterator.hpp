// Reads matrices whose lines start at any byte, in chunks of 16 bytes, with aligned loads only.
// A chunk lies across two aligned ones, which are loaded whole and shifted together in registers.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "iterator/shift_bytes.hpp"

namespace tgblas {

// A strided batch of matrices, in bytes.
struct UnalignedLines {
  const std::byte* data = nullptr;
  std::int64_t pitch_bytes = 0;
  std::int64_t entry_bytes = 0;
  std::int64_t line_bytes = 0;
  unsigned lines = 0;  // of each entry

  // Nothing outside these is read.
  const std::byte* begin = nullptr;
  const std::byte* end = nullptr;
};

// One thread's share: the same chunk of `count` lines in a row.
template <int count>
class RealigningIterator {
 public:
  TG_DEVICE RealigningIterator(const UnalignedLines& from, unsigned entry, unsigned line, unsigned chunk)
      : first_(from.data + entry * from.entry_bytes + line * from.pitch_bytes +
               std::int64_t{chunk} * chunk_bytes),
        pitch_bytes_(from.pitch_bytes),
        lines_(static_cast<int>(std::min(from.lines - line, unsigned{count}))),
        wanted_(static_cast<int>(
            std::min(from.line_bytes - std::int64_t{chunk} * chunk_bytes, std::int64_t{chunk_bytes}))),
        near_ends_(first_ - from.begin < chunk_bytes ||
                   from.end - address(lines_ - 1) < std::int64_t{2} * chunk_bytes) {}

  // Calls take(line, chunk) for each line that exists. Bytes past the end of a line have no meaning.
  template <class Take>
  TG_DEVICE void read(const Take& take) const {
    if (near_ends_) {
      TG_NO_UNROLL
      for (int line = 0; line < lines_; ++line) take(line, byte_by_byte(address(line)));
      return;
    }
    std::array<std::array<Chunk, 2>, count> loaded{};
    TG_UNROLL
    for (int line = 0; line < count; ++line) {
      // A load that holds no byte of the line could fall in an unmapped gap between two lines.
      const int shift = misalignment_of(address(line));
      const std::byte* const aligned = address(line) - shift;
      if (line < lines_ && wanted_ > 0) loaded[line][0] = isa::load_global<Chunk>(aligned);
      if (line < lines_ && shift + wanted_ > chunk_bytes)
        loaded[line][1] = isa::load_global<Chunk>(aligned + chunk_bytes);
    }
    TG_UNROLL
    for (int line = 0; line < count; ++line) {
      if (line < lines_) take(line, shift_bytes(loaded[line], misalignment_of(address(line)))[0]);
    }
  }

 private:
  [[nodiscard]] TG_DEVICE const std::byte* address(int line) const { return first_ + line * pitch_bytes_; }

  [[nodiscard]] TG_DEVICE Chunk byte_by_byte(const std::byte* from) const {
    Chunk chunk{};
    TG_UNROLL
    for (int i = 0; i < chunk_bytes; ++i) {
      if (i < wanted_) chunk[i / 4] |= std::uint32_t{isa::load_global<std::uint8_t>(from + i)} << (i % 4 * 8);
    }
    return chunk;
  }

  const std::byte* first_;
  std::int64_t pitch_bytes_;
  int lines_;
  int wanted_;
  bool near_ends_;
};

}  // namespace tgblas
