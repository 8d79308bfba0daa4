#include "core/float16.hpp"

#include <catch2/catch_test_macros.hpp>
#include <cmath>
#include <limits>

namespace tgblas {
namespace {

constexpr float infinity = std::numeric_limits<float>::infinity();

template <class T, int fraction_bits, int bias>
struct Format {
  static constexpr int infinite = (2 * bias + 1) << fraction_bits;

  // From the definition of the format. Past the largest number, it gives the next power of two.
  static double value_of(int bits) {
    const int exponent = bits >> fraction_bits;
    const int fraction = bits % (1 << fraction_bits);
    return exponent == 0 ? std::ldexp(fraction, 1 - bias - fraction_bits)
                         : std::ldexp(fraction + (1 << fraction_bits), exponent - bias - fraction_bits);
  }

  // Every finite number, and the rounding on both sides of the tie between it and the next.
  static int first_wrong_bits(T (*round)(float)) {
    for (int bits = 0; bits < infinite; ++bits) {
      const auto value = static_cast<float>(value_of(bits));
      const auto tie = static_cast<float>((value_of(bits) + value_of(bits + 1)) / 2);
      const bool right =
          to_float(T{static_cast<std::uint16_t>(bits)}) == value &&
          to_float(T{static_cast<std::uint16_t>(bits | 0x8000)}) == -value && round(value).bits == bits &&
          round(-value).bits == (bits | 0x8000) && round(std::nextafter(tie, 0.0F)).bits == bits &&
          round(tie).bits == bits + bits % 2 && round(std::nextafter(tie, infinity)).bits == bits + 1;
      if (!right) return bits;
    }
    return -1;
  }
};

TEST_CASE("16-bit floats convert exactly, and round to nearest even") {
  CHECK(Format<Half, 10, 15>::first_wrong_bits(to_half) == -1);
  CHECK(Format<BFloat16, 7, 127>::first_wrong_bits(to_bfloat16) == -1);
}

TEST_CASE("16-bit floats keep infinities and NaN") {
  CHECK(to_float(to_half(-infinity)) == -infinity);
  CHECK(to_float(to_bfloat16(-infinity)) == -infinity);
  CHECK(std::isnan(to_float(to_half(std::nanf("")))));
  CHECK(std::isnan(to_float(to_bfloat16(std::nanf("")))));
}

}  // namespace
}  // namespace tgblas
