#pragma once

#include <cstdint>

namespace tgblas {

// Divides by one multiplication. Exact while the dividend times the divisor is below 2^31.
class SmallDivisor {
 public:
  struct Division {
    int quotient;
    int remainder;
  };

  constexpr SmallDivisor() = default;
  constexpr explicit SmallDivisor(int value)
      : value_(value), reciprocal_(0x7fffffffU / static_cast<std::uint32_t>(value) + 1) {}

  [[nodiscard]] constexpr int value() const { return value_; }

  [[nodiscard]] constexpr Division divide(int dividend) const {
    const std::uint32_t doubled = 2 * dividend;
    const auto quotient = static_cast<int>(std::uint64_t{doubled} * reciprocal_ >> 32);
    return {quotient, dividend - quotient * value_};
  }

 private:
  int value_ = 1;
  std::uint32_t reciprocal_ = 1U << 31;  // 2^31 / value, rounded up
};

}  // namespace tgblas
