// Memory moves fastest in aligned 16-byte chunks. This turns the chunks of a line that starts
// anywhere into those of one that starts on a boundary, or the other way round.
#pragma once

#include "isa.hpp"

namespace tgblas {

inline constexpr int chunk_bytes = 16;
using Chunk = isa::Words<chunk_bytes>;

// How far `address` lies past a chunk's boundary.
TG_DEVICE int misalignment_of(const std::byte* address) {
  return static_cast<int>(reinterpret_cast<std::uintptr_t>(address) % chunk_bytes);
}

// The chunks that start `bytes` (0 to 15) into these. Registers have no run-time index, so this is a
// barrel shifter: by 8 bytes or not, by 4 or not, and then by the rest.
template <std::size_t count>
TG_DEVICE std::array<Chunk, count - 1> shift_bytes(const std::array<Chunk, count>& chunks, int bytes) {
  constexpr std::size_t needed = 4 * (count - 1);
  std::array<std::uint32_t, needed + 2> words{};
  TG_UNROLL
  for (std::size_t i = 0; i < needed + 2; ++i) {
    const std::uint32_t near = chunks[i / 4][i % 4];
    const std::uint32_t far = chunks[(i + 2) / 4][(i + 2) % 4];
    words[i] = (bytes & 8) != 0 ? far : near;
  }
  TG_UNROLL
  for (std::size_t i = 0; i < needed + 1; ++i) {
    const std::uint32_t near = words[i];
    const std::uint32_t far = words[i + 1];
    words[i] = (bytes & 4) != 0 ? far : near;
  }
  std::array<Chunk, count - 1> shifted{};
  const std::uint32_t selector = 0x3210 + 0x1111 * (bytes & 3);
  TG_UNROLL
  for (std::size_t i = 0; i < needed; ++i)
    shifted[i / 4][i % 4] = isa::permute_bytes(words[i], words[i + 1], selector);
  return shifted;
}

}  // namespace tgblas
