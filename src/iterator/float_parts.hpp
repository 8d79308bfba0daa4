// A float as the sum of three bf16 parts, which the tensor cores can multiply exactly.
#pragma once

#include <algorithm>
#include <bit>

#include "iterator/elements.hpp"
#include "iterator/global_matrix.hpp"
#include "layout/parts_layout.hpp"

namespace tgblas {

// Values are scaled up by this first. Then even a subnormal has normal parts, and no product of parts
// that matters to a float underflows.
inline constexpr float parts_scale = 0x1p24F;

// Eight neighbours along K: their high, middle and low parts.
using PartsOfEight = std::array<isa::Words<16>, float_parts>;

// An infinity, a NaN, or a value that the scaling would make one has no parts. It gets a NaN for its high
// part, which spoils every sum that it enters, and its bits are kept in place of the other two.
TG_DEVICE PartsOfEight cut_into_parts(const isa::Registers<8>& floats) {
  constexpr float limit = 0x1p127F / parts_scale;
  PartsOfEight parts{};
  TG_UNROLL
  for (std::size_t pair = 0; pair < 4; ++pair) {
    const std::array values{std::bit_cast<float>(floats[2 * pair]),
                            std::bit_cast<float>(floats[2 * pair + 1])};
    std::array rest{values[0] * parts_scale, values[1] * parts_scale};
    TG_UNROLL
    for (int part = 0; part < float_parts; ++part) {
      const isa::Registers<1> rounded{isa::round_pair<BFloat16>(rest[0], rest[1])};
      parts[part][pair] = rounded[0];
      rest = {rest[0] - element<BFloat16>(rounded, 0), rest[1] - element<BFloat16>(rounded, 1)};
    }
    TG_UNROLL
    for (std::size_t i = 0; i < 2; ++i) {
      if (__builtin_fabsf(values[i]) < limit) continue;
      const std::uint32_t bits = floats[2 * pair + i];
      parts[0][pair] |= 0x7fc0U << (16 * i);
      parts[1][pair] = isa::permute_bytes(parts[1][pair], bits, i == 0 ? 0x3276 : 0x7610);
      parts[2][pair] = isa::permute_bytes(parts[2][pair], bits, i == 0 ? 0x3254 : 0x5410);
    }
  }
  return parts;
}

// The exact inverse, but for the sign of a zero.
TG_DEVICE float joined(const PartsOfEight& parts, int index) {
  const float high = element<BFloat16>(parts[0], index);
  const std::uint32_t kept =
      isa::permute_bytes(parts[2][index / 2], parts[1][index / 2], index % 2 == 0 ? 0x5410 : 0x7632);
  const float sum = element<BFloat16>(parts[2], index) + element<BFloat16>(parts[1], index) + high;
  const bool has_parts = (std::bit_cast<std::uint32_t>(high) & 0x7fc00000U) != 0x7fc00000U;
  return has_parts ? sum * (1 / parts_scale) : std::bit_cast<float>(kept);
}

// Along one row of a matrix in parts. A row past the edge stands for the last one.
class PartsIterator {
 public:
  TG_DEVICE PartsIterator(const GlobalMatrix& matrix, int row)
      : line_(matrix.data + std::min(row, matrix.extent.strided - 1) * matrix.pitch_bytes) {}

  // `k` is a multiple of 8.
  [[nodiscard]] TG_DEVICE PartsOfEight load(int k) const {
    PartsOfEight parts{};
    TG_UNROLL
    for (int part = 0; part < float_parts; ++part)
      parts[part] = isa::load_global<isa::Words<16>>(line_ + part_offset(k, part));
    return parts;
  }

  TG_DEVICE void store(int k, const PartsOfEight& parts) const {
    TG_UNROLL
    for (int part = 0; part < float_parts; ++part)
      isa::store_global(line_ + part_offset(k, part), parts[part]);
  }

 private:
  std::byte* line_;
};

}  // namespace tgblas
