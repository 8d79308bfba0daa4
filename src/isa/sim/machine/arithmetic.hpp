// The arithmetic of the tensor cores. Sums are rounded to nearest after each product, which the
// chip does not do, so the two agree to the bit only where no rounding is needed.
#pragma once

#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <type_traits>

#include "core/float16.hpp"

namespace tgblas::isa::sim {

// to_float() without branches, so that loops over it vectorise.
inline float operand_value(Half half) {
  const std::uint32_t shifted = (half.bits & 0x7fffU) << 13;
  const std::uint32_t normal = shifted + ((127U - 15U) << 23);
  const auto subnormal = std::bit_cast<std::uint32_t>(std::bit_cast<float>(normal + (1U << 23)) - 0x1p-14F);
  const auto all_if = [](bool condition) { return 0U - static_cast<std::uint32_t>(condition); };
  const std::uint32_t is_subnormal = all_if(shifted < 0x0400U << 13);
  const std::uint32_t not_finite = all_if(shifted >= 0x7c00U << 13) & 0x7f800000U;
  const std::uint32_t sign = (half.bits & 0x8000U) << 16;
  return std::bit_cast<float>(sign | not_finite | (subnormal & is_subnormal) | (normal & ~is_subnormal));
}

inline float operand_value(BFloat16 value) { return to_float(value); }
inline double operand_value(double value) { return value; }

// The low 13 bits of a tf32 are ignored.
inline float operand_value(float tf32) {
  return std::bit_cast<float>(std::bit_cast<std::uint32_t>(tf32) & ~0x1fffU);
}

// Unsigned, so that sums wrap around.
inline std::uint32_t operand_value(std::int8_t value) { return static_cast<std::uint32_t>(value); }

template <class Input>
using ValueOf = decltype(operand_value(Input{}));

template <class Input, int count>
std::array<ValueOf<Input>, count> operand_values(const void* packed) {
  std::array<Input, count> elements;
  std::memcpy(elements.data(), packed, sizeof elements);
  std::array<ValueOf<Input>, count> values;
  for (int i = 0; i < count; ++i) values[i] = operand_value(elements[i]);
  return values;
}

// An array of columns, so that the inner loop below runs down a column.
template <class Value, std::size_t rows, std::size_t columns>
using Matrix = std::array<std::array<Value, rows>, columns>;

// One column of C += A B.
template <class Value, std::size_t m, std::size_t k>
void add_product(std::array<Value, m>& c, const Matrix<Value, m, k>& a, const std::array<Value, k>& b) {
  std::array<Value, m> sums = c;
  for (std::size_t step = 0; step < k; ++step) {
    // Unrolled whole, this loop would be gone before the vectoriser saw it.
#pragma GCC unroll 4
    for (std::size_t row = 0; row < m; ++row) {
      if constexpr (std::is_same_v<Value, double>) {
        sums[row] = std::fma(a[step][row], b[step], sums[row]);
      } else {
        sums[row] += a[step][row] * b[step];  // the product is exact
      }
    }
  }
  c = sums;
}

}  // namespace tgblas::isa::sim
