// Test data. It is drawn with integer arithmetic, so the host and the GPU give the same bits.
#pragma once

#include <cmath>
#include <cstdint>

#include "judge/encoding.hpp"
#include "judge/matrix.hpp"

namespace tgblas::validation {

// Number `index` of the SplitMix64 sequence that starts at `seed`.
PORTABLE constexpr std::uint64_t random_bits(std::uint64_t seed, std::uint64_t index) {
  std::uint64_t bits = seed + (index + 1) * 0x9e3779b97f4a7c15;
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
  return bits ^ (bits >> 31);
}

// Twelve uniform numbers add up to a normal one of variance 1. Further bits fill a double's fraction.
PORTABLE inline double standard_normal(std::uint64_t seed) {
  int sum = -6 * 0xffff;
  for (int word = 0; word < 3; ++word) {
    const std::uint64_t bits = random_bits(seed, word);
    for (int shift = 0; shift < 64; shift += 16) sum += static_cast<int>((bits >> shift) & 0xffff);
  }
  const auto fraction = static_cast<std::int64_t>(seed >> 32);
  return static_cast<double>(sum * (std::int64_t{1} << 32) + fraction) * 0x1p-48;
}

PORTABLE inline double random_integer(std::uint64_t seed, double limit) {
  const int highest = static_cast<int>(limit);
  const int lowest = highest == 127 ? -128 : -highest;
  return lowest + static_cast<int>(static_cast<std::uint32_t>(seed) % (highest - lowest + 1));
}

// From -1 at the first of `count` places to 1 at the last.
PORTABLE inline double grade(std::int64_t place, std::int64_t count) {
  return count > 1 ? 2 * static_cast<double>(place) / static_cast<double>(count - 1) - 1 : 0;
}

PORTABLE inline double normal_times_2_to(double power, std::uint64_t seed) {
  return ldexp(standard_normal(seed), static_cast<int>(power));
}

PORTABLE inline double special_value(std::uint64_t seed) {
  switch (random_bits(seed, 3) % 5) {
    case 0:
      return HUGE_VAL;
    case 1:
      return -HUGE_VAL;
    case 2:
      return same_bits<double>(Bits{0x7ff8} << 48);
    case 3:
      return normal_times_2_to(-135, seed);
    default:
      return 0;
  }
}

// What element `index` of the buffer holds before any call.
PORTABLE inline Bits initial_bits(const Contents& contents, std::int64_t index) {
  const Matrix& matrix = contents.matrix;
  const Position at = matrix.position_of(index);
  if (!matrix.contains(at) && !matrix.overlaps()) return poison_of(matrix.element);

  const double amount = contents.values.amount;
  const std::uint64_t seed = random_bits(contents.seed, index);
  switch (contents.values.pattern) {
    case Pattern::normal: {
      const double value = amount * standard_normal(seed);
      return encode(matrix.element, matrix.element == Element::i8 ? fmin(fmax(value, -128.0), 127.0) : value);
    }
    case Pattern::integers:
      return encode(matrix.element, random_integer(seed, amount));
    case Pattern::constant:
      return encode(matrix.element, amount);
    case Pattern::cancelling:
      return encode(matrix.element, at.row < matrix.rows / 2 ? amount : -amount);
    case Pattern::ramp:
      return encode(matrix.element, static_cast<double>(at.row));
    case Pattern::positive:
      return encode(matrix.element, amount * static_cast<double>((seed >> 11) + 1) * 0x1p-53);
    case Pattern::scattered:
      return encode(matrix.element, normal_times_2_to(random_integer(random_bits(seed, 3), amount), seed));
    case Pattern::graded_rows:
      return encode(matrix.element, normal_times_2_to(amount * grade(at.row, matrix.rows), seed));
    case Pattern::graded_columns:
      return encode(matrix.element, normal_times_2_to(amount * grade(at.column, matrix.columns), seed));
    case Pattern::specials:
      return encode(matrix.element, seed % static_cast<std::uint64_t>(amount) == 0 ? special_value(seed)
                                                                                   : standard_normal(seed));
    default:
      return poison_of(matrix.element);
  }
}

PORTABLE inline void fill_element(const Contents& contents, std::int64_t index) {
  store(contents.matrix.element, contents.matrix.buffer, index, initial_bits(contents, index));
}

}  // namespace tgblas::validation
