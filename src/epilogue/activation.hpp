// ReLU and GELU, and GELU's slope.
#pragma once

#include <numbers>

#include "isa.hpp"

namespace tgblas {

// NaN stays NaN.
template <class Real>
TG_DEVICE Real relu(Real x) {
  return x <= 0 ? Real{0} : x;
}

// x (1 + tanh(y / 2)) / 2, with y = linear x + cubic x^3. That is x / (1 + e^-y), a form in which
// nothing cancels for a negative x. The `rough` tanh is twice as fast, and good enough for 16 bits.
template <class Real, bool rough>
class Gelu {
  static constexpr double linear = 2 * std::numbers::sqrt2 * std::numbers::inv_sqrtpi;
  static constexpr double cubic = 0.044715 * linear;

 public:
  static TG_DEVICE Real of(Real x) { return isa::multiply(x, gate(x)); }

  static TG_DEVICE Real slope(Real x) {
    const Real share = gate(x);
    const Real rise = isa::multiply(x, isa::multiply_add(-share, share, share));
    return isa::multiply_add(rise, quadratic(x, 3 * cubic, linear), share);
  }

 private:
  static TG_DEVICE Real quadratic(Real x, double factor, double constant) {
    return isa::multiply_add(static_cast<Real>(factor), isa::multiply(x, x), static_cast<Real>(constant));
  }

  static TG_DEVICE Real gate(Real x) {
    constexpr double factor = rough ? 0.5 : -std::numbers::log2e;
    const Real scaled = isa::multiply(x, quadratic(x, factor * cubic, factor * linear));
    if constexpr (rough) {
      return isa::multiply_add(0.5F, isa::rough_tanh(scaled), 0.5F);
    } else {
      return isa::reciprocal(1 + isa::exp2(scaled));
    }
  }
};

}  // namespace tgblas
