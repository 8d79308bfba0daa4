// The activations, for one number and for a patch of them.
#pragma once

#include <numbers>

#include "core/fusion.hpp"
#include "iterator/global_patch_iterator.hpp"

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

// Calls `body` with the activation as a compile-time constant, unless it is none.
template <class Body>
TG_DEVICE void with_activation(Activation activation, const Body& body) {
  if (activation == Activation::gelu) {
    body(std::integral_constant<Activation, Activation::gelu>{});
  } else if (activation == Activation::gelu_backward) {
    body(std::integral_constant<Activation, Activation::gelu_backward>{});
  } else if (activation == Activation::relu) {
    body(std::integral_constant<Activation, Activation::relu>{});
  } else if (activation == Activation::relu_backward) {
    body(std::integral_constant<Activation, Activation::relu_backward>{});
  }
}

// A port loads and stores the patch's aux, wherever that is. It `keeps` x if the caller wants it. If it has
// no aux or no mask, it is never given a fusion that needs one. By whole warps, since they store a mask
// together.
template <Activation activation, class Patch, class Real, class Port>
TG_DEVICE void activate(PatchOf<Real, Patch>& x, [[maybe_unused]] const Port& port) {
  using Curve = Gelu<Real, sizeof(typename Port::Narrow) == 2>;
  if constexpr (activation == Activation::relu) {
    if constexpr (Port::has_mask) {
      if (port.keeps(activation)) {
        PatchOf<bool, Patch> passed{};
        for_each_in<Patch>([&](int i, int j) { passed[j][i] = x[j][i] >= 0; });
        port.store_mask(passed);
      }
    }
    for_each_in<Patch>([&](int i, int j) { x[j][i] = relu(x[j][i]); });
  } else if constexpr (activation == Activation::gelu) {
    if constexpr (Port::has_aux) {
      if (port.keeps(activation)) port.store_aux(x);
    }
    for_each_in<Patch>([&](int i, int j) { x[j][i] = Curve::of(x[j][i]); });
  } else if constexpr (activation == Activation::gelu_backward && Port::has_aux) {
    const auto at = port.load_aux();
    for_each_in<Patch>([&](int i, int j) { x[j][i] = isa::multiply(x[j][i], Curve::slope(at[j][i])); });
  } else if constexpr (activation == Activation::relu_backward && Port::has_mask) {
    const auto passed = port.load_mask();
    for_each_in<Patch>([&](int i, int j) { x[j][i] = passed[j][i] ? x[j][i] : Real{0}; });
  }
}

}  // namespace tgblas
