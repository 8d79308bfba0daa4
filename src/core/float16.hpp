// The two 16-bit floating-point formats. These conversions are for the host; kernels use isa/.
#pragma once

#include <bit>
#include <cstdint>

namespace tgblas {

struct Half {
  std::uint16_t bits;
};

struct BFloat16 {
  std::uint16_t bits;
};

constexpr float to_float(BFloat16 value) { return std::bit_cast<float>(std::uint32_t{value.bits} << 16); }

constexpr float to_float(Half value) {
  const std::uint32_t sign = (value.bits & 0x8000U) << 16;
  const std::uint32_t shifted = (value.bits & 0x7fffU) << 13;
  if (shifted >= 0x7c00U << 13) return std::bit_cast<float>(sign | 0x7f800000U | shifted);
  const float magnitude = shifted < 0x0400U << 13 ? static_cast<float>(value.bits & 0x3ffU) * 0x1p-24F
                                                  : std::bit_cast<float>(shifted + ((127U - 15U) << 23));
  return sign != 0 ? -magnitude : magnitude;
}

// Both round to nearest, ties to even, and turn every NaN into the one that the GPU produces.
constexpr BFloat16 to_bfloat16(float value) {
  const auto bits = std::bit_cast<std::uint32_t>(value);
  if ((bits & 0x7fffffffU) > 0x7f800000U) return {0x7fff};
  return {static_cast<std::uint16_t>((bits + 0x7fffU + (bits >> 16 & 1U)) >> 16)};
}

constexpr Half to_half(float value) {
  const auto bits = std::bit_cast<std::uint32_t>(value);
  const std::uint32_t magnitude = bits & 0x7fffffffU;
  if (magnitude > 0x7f800000U) return {0x7fff};
  const auto with_sign = [&](std::uint32_t rest) {
    return Half{static_cast<std::uint16_t>((bits >> 16 & 0x8000U) | rest)};
  };
  if (magnitude >= std::bit_cast<std::uint32_t>(65520.0F)) return with_sign(0x7c00U);
  if (magnitude < std::bit_cast<std::uint32_t>(0x1p-14F)) {
    // Floats next to 0.5 are 2^-24 apart, as subnormal halves are, so the addition rounds for us.
    return with_sign(std::bit_cast<std::uint32_t>(std::bit_cast<float>(magnitude) + 0.5F) & 0x7ffU);
  }
  return with_sign((magnitude - ((127U - 15U) << 23) + 0xfffU + (magnitude >> 13 & 1U)) >> 13);
}

}  // namespace tgblas
