// Elements as bit patterns and as doubles. The 16-bit conversions are NVIDIA's, not those under test.
#pragma once

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <cstdint>
#include <cstring>

#include "judge/element.hpp"

namespace tgblas::validation {

using Bits = std::uint64_t;

// std::bit_cast is not available to device code.
template <typename To, typename From>
PORTABLE To same_bits(From from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  memcpy(&to, &from, sizeof(To));
  return to;
}

// Rounds floats to nearest. Integers wrap around, as cuBLAS's sums do.
PORTABLE inline Bits encode(Element element, double value) {
  switch (element) {
    case Element::f16:
      return static_cast<__half_raw>(__double2half(value)).x;
    case Element::bf16:
      return static_cast<__nv_bfloat16_raw>(__double2bfloat16(value)).x;
    case Element::f32:
      return same_bits<std::uint32_t>(static_cast<float>(value));
    case Element::f64:
      return same_bits<Bits>(value);
    case Element::i8:
      return static_cast<std::uint8_t>(static_cast<std::int64_t>(value));
    default:
      return static_cast<std::uint32_t>(static_cast<std::int64_t>(value));
  }
}

PORTABLE inline double decode(Element element, Bits bits) {
  switch (element) {
    case Element::f16: {
      __half_raw raw{};
      raw.x = static_cast<std::uint16_t>(bits);
      return __half2float(raw);
    }
    case Element::bf16:
      return same_bits<float>(static_cast<std::uint32_t>(bits << 16));
    case Element::f32:
      return same_bits<float>(static_cast<std::uint32_t>(bits));
    case Element::f64:
      return same_bits<double>(bits);
    case Element::i8:
      return static_cast<std::int8_t>(bits);
    default:
      return static_cast<std::int32_t>(bits);
  }
}

PORTABLE inline double round_to(Element element, double value) {
  return decode(element, encode(element, value));
}

// To 10 bits of fraction, with ties away from zero.
PORTABLE inline double round_to_tf32(double value) {
  const auto bits = same_bits<std::uint32_t>(static_cast<float>(value));
  return same_bits<float>((bits + 0x1000U) & ~0x1fffU);
}

// A NaN that arithmetic does not produce. Integers have none, so theirs is merely conspicuous.
PORTABLE constexpr Bits poison_of(Element element) {
  switch (element) {
    case Element::f16:
      return 0x7e5a;
    case Element::bf16:
      return 0x7fda;
    case Element::f64:
      return 0x7ffa5a5a5a5a5a5a;
    case Element::i8:
      return 0x5b;
    default:
      return 0x7fda5a5a;
  }
}

PORTABLE inline Bits load(Element element, const void* buffer, std::int64_t index) {
  switch (bytes_of(element)) {
    case 1:
      return static_cast<const std::uint8_t*>(buffer)[index];
    case 2:
      return static_cast<const std::uint16_t*>(buffer)[index];
    case 4:
      return static_cast<const std::uint32_t*>(buffer)[index];
    default:
      return static_cast<const Bits*>(buffer)[index];
  }
}

PORTABLE inline void store(Element element, void* buffer, std::int64_t index, Bits bits) {
  switch (bytes_of(element)) {
    case 1:
      static_cast<std::uint8_t*>(buffer)[index] = static_cast<std::uint8_t>(bits);
      break;
    case 2:
      static_cast<std::uint16_t*>(buffer)[index] = static_cast<std::uint16_t>(bits);
      break;
    case 4:
      static_cast<std::uint32_t*>(buffer)[index] = static_cast<std::uint32_t>(bits);
      break;
    default:
      static_cast<Bits*>(buffer)[index] = bits;
  }
}

}  // namespace tgblas::validation
