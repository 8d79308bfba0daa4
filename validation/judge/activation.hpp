// cuBLASLt's activations by their definitions, in float64.
#pragma once

#include <cmath>
#include <cstdint>

#include "judge/portable.hpp"

namespace tgblas::validation {

// A backward one multiplies by the slope at the input that the forward pass saved.
enum class Activation : std::uint8_t { none, relu, gelu, relu_backward, gelu_backward };

PORTABLE constexpr bool is_gelu(Activation activation) {
  return activation == Activation::gelu || activation == Activation::gelu_backward;
}
PORTABLE constexpr bool is_backward(Activation activation) {
  return activation == Activation::relu_backward || activation == Activation::gelu_backward;
}

struct Activated {
  double value = 0;
  double gain = 1;       // the most by which an error in the input grows
  double tanh_gain = 0;  // the same for an error in tanh
};

// `saved` is GELU's input, or ReLU's bit, and only a backward activation needs it.
PORTABLE inline Activated activate(Activation activation, double x, double saved) {
  constexpr double root_of_2_over_pi = 0.7978845608028654;
  constexpr double cubic = 0.044715;
  constexpr double steepest_gelu = 1.13;
  if (!is_gelu(activation)) {
    const bool passes = activation == Activation::relu ? x > 0 : activation == Activation::none || saved != 0;
    return {passes ? x : 0, activation == Activation::relu_backward ? saved : 1};
  }
  const double z = activation == Activation::gelu ? x : saved;
  const double t = tanh(root_of_2_over_pi * z * (1 + cubic * z * z));
  if (activation == Activation::gelu) return {x * (1 + t) / 2, steepest_gelu, fabs(x)};
  const double stretch = z * root_of_2_over_pi * (1 + 3 * cubic * z * z);
  return {x * (1 + t + stretch * (1 - t * t)) / 2, steepest_gelu, fabs(x) * (1 + fabs(stretch))};
}

}  // namespace tgblas::validation
