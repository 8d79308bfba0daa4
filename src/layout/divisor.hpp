// A GPU has no instruction that divides integers, and the routine takes hundreds of cycles.
#pragma once

#include <bit>
#include <cstdint>

namespace tgblas {

// Divides any int that is not negative, exactly, by a multiplication and a shift.
class Divisor {
 public:
  constexpr explicit Divisor(int value = 1)
      : shift_(value > 1 ? std::bit_width(static_cast<std::uint32_t>(value - 1)) : 0),
        reciprocal_(
            static_cast<std::uint32_t>((std::uint64_t{1} << (31 + shift_)) / (value > 1 ? value : 1) + 1)) {}

  [[nodiscard]] constexpr int quotient(int dividend) const {
    const std::uint32_t doubled = 2 * static_cast<std::uint32_t>(dividend);
    return static_cast<int>(static_cast<std::uint32_t>(std::uint64_t{doubled} * reciprocal_ >> 32) >> shift_);
  }

 private:
  std::uint32_t shift_;
  std::uint32_t reciprocal_;  // just over 2^(31 + shift) / value
};

}  // namespace tgblas
