// The host cannot see the entries of a pointer array, so it cannot give each a tensor map. A roaming
// map describes a matrix at every 16-byte boundary of memory: two more ranks step through the address
// space, in small and in large strides. An instruction picks the matrix by its address.
//
// A box must start inside the matrix. For one that lies wholly outside, an H200 touches the map's base.
#pragma once

#include <cstdint>

namespace tgblas::isa {

struct RoamingRanks {
  static constexpr std::uint64_t base = 1024;  // A map's data cannot be null.
  static constexpr std::uint64_t small_stride = 16;
  static constexpr std::uint64_t large_stride = std::uint64_t{1} << 28;
  static constexpr std::uint64_t span = std::uint64_t{1} << 48;

  int small = 0;
  int large = 0;

  static constexpr RoamingRanks of(std::uint64_t address) {
    return {static_cast<int>((address - base) % large_stride / small_stride),
            static_cast<int>((address - base) / large_stride)};
  }

  static constexpr bool reach(std::uint64_t address) {
    return address % small_stride == 0 && address - base < span;
  }
};

}  // namespace tgblas::isa
