// Eight sums that run down a column of a 16-bit C, from registers to an aligned chunk of it.
#pragma once

#include "epilogue/scale.hpp"
#include "iterator/elements.hpp"
#include "iterator/strided_matrix.hpp"

namespace tgblas {

// The first is that of `row`, which may be negative. Only those inside the column's `rows` are stored.
template <class T>
TG_DEVICE void store_chunk(std::byte* address, int row, int rows, std::array<float, 8> sums,
                           const Scale<float>& scale) {
  const bool is_whole = row >= 0 && row + 8 <= rows;
  if (scale.reads_c()) {
    const Chunk old = is_whole ? isa::load_global<Chunk>(address) : load_part_of_chunk(address, row, rows);
    TG_UNROLL
    for (int i = 0; i < 8; ++i) sums[i] = scale(sums[i], element<T>(old, i));
  } else {
    TG_UNROLL
    for (float& sum : sums) sum = scale(sum);
  }
  const Chunk chunk = packed<T>(sums);
  if (is_whole) return isa::store_global(address, chunk);
  TG_UNROLL
  for (int i = 0; i < 8; ++i) {
    if (static_cast<unsigned>(row + i) < static_cast<unsigned>(rows))
      isa::store_global(address + 2 * i, static_cast<std::uint16_t>(chunk[i / 2] >> (i % 2 * 16)));
  }
}

}  // namespace tgblas
