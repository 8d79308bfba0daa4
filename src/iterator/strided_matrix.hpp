// A 16-bit operand as rows and K, for kernels that load it from global memory straight into registers.
#pragma once

#include "iterator/global_matrix.hpp"
#include "iterator/shift_bytes.hpp"

namespace tgblas {

// The strides are ints, so that an address takes one instruction.
struct StridedMatrix {
  const std::byte* data;
  int row_bytes;
  int k_bytes;
  int rows;
  int depth;

  static TG_DEVICE StridedMatrix of(const GlobalMatrix& matrix, Major major) {
    const PitchLinear extent = matrix.extent;
    const auto pitch = static_cast<int>(matrix.pitch_bytes);
    if (major == Major::congruous) return {matrix.data, 2, pitch, extent.contiguous, extent.strided};
    return {matrix.data, pitch, 2, extent.strided, extent.contiguous};
  }

  [[nodiscard]] TG_DEVICE std::int64_t offset(int row, int k) const {
    return std::int64_t{row} * row_bytes + std::int64_t{k} * k_bytes;
  }

  // Whether a crosswise one's runs of `count` k are aligned vectors, none cut by the edge.
  [[nodiscard]] TG_DEVICE bool has_vectors(int count) const {
    const auto address = static_cast<unsigned>(reinterpret_cast<std::uintptr_t>(data));
    return (address | row_bytes | 2U * depth) % (2 * count) == 0;
  }
};

// Of the chunk that starts with element `first` of a line of `length`. What lies outside the line loads as
// zero.
TG_DEVICE Chunk load_part_of_chunk(const std::byte* address, int first, int length) {
  Chunk chunk{};
  TG_UNROLL
  for (int i = 0; i < 8; ++i) {
    if (static_cast<unsigned>(first + i) < static_cast<unsigned>(length))
      chunk[i / 2] |= std::uint32_t{isa::load_global<std::uint16_t>(address + 2 * i)} << (i % 2 * 16);
  }
  return chunk;
}

// The bits to keep of two packed elements, which are numbers `low` and `high` of a line of `length`.
TG_DEVICE std::uint32_t mask_of_pair(int low, int high, int length) {
  const auto is_inside = [&](int index) {
    return static_cast<unsigned>(index) < static_cast<unsigned>(length);
  };
  return (is_inside(low) ? 0xffffU : 0) | (is_inside(high) ? 0xffff0000U : 0);
}

}  // namespace tgblas
