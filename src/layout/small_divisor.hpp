#pragma once

#include <cstdint>

namespace tgblas {

// Divides by one multiplication. Exact while the dividend and the divisor are below 2^16.
class SmallDivisor {
 public:
  struct Division {
    unsigned quotient;
    unsigned remainder;
  };

  constexpr SmallDivisor() = default;
  constexpr explicit SmallDivisor(int value) : value_(value), reciprocal_(0xffffffffU / value) {}

  [[nodiscard]] constexpr int value() const { return value_; }

  [[nodiscard]] constexpr Division divide(unsigned dividend) const {
    const auto quotient = static_cast<unsigned>(std::uint64_t{dividend + 1} * reciprocal_ >> 32);
    return {quotient, dividend - quotient * value_};
  }

 private:
  int value_ = 1;
  std::uint32_t reciprocal_ = 0xffffffffU;  // just under 2^32 / value
};

}  // namespace tgblas
