// What cuBLASLt adds to a GEMM. For each element, in the scalars' type or wider:
//
//   x = alpha (A B) + beta source + bias,   C = activation(x)
//
// Nothing is rounded to C's type before the end. docs/epilogues.md tells which kernel code does what.
#pragma once

#include <cstdint>

#include "core/data_type.hpp"

namespace tgblas {

// A forward one stores x in `aux`, if there is one. A backward one multiplies x by the slope at `aux`.
// ReLU's aux is one bit for each element, set where x >= 0. GELU is the approximation by tanh.
enum class Activation : std::uint8_t { none, relu, gelu, relu_backward, gelu_backward };

constexpr bool is_backward(Activation activation) {
  return activation == Activation::relu_backward || activation == Activation::gelu_backward;
}

constexpr bool aux_is_bits(Activation activation) {
  return activation == Activation::relu || activation == Activation::relu_backward;
}

// What is summed along each row, unscaled, and stored in `bias`. B's rows are C's columns.
enum class BiasGradient : std::uint8_t { none, of_c, of_a, of_b };

// A column-major matrix of C's size, or a vector. `ld` and `stride`, to the next entry, are in elements.
struct Companion {
  void* data = nullptr;
  std::int64_t ld = 0;
  std::int64_t stride = 0;

  constexpr bool operator==(const Companion&) const = default;
};

// Complex and i32 C take only the first three, and i8 C takes no aux and no gradient.
struct Fusion {
  Companion source{};    // of C's type and order. If null, beta scales C itself
  Companion alphas{};    // one for each row, in device memory, in place of Scalars::alpha
  Companion betas{};     // likewise
  Companion bias{};      // one for each row. Added, unless there is a bias gradient to store in it
  Companion aux{};       // of C's type, or bits: the first row of eight is a byte's lowest
  DataType bias_type{};  // f64 where C is, or else f32, f16 or bf16
  Activation activation = Activation::none;
  BiasGradient bias_gradient = BiasGradient::none;

  [[nodiscard]] constexpr bool adds_bias() const {
    return bias.data != nullptr && bias_gradient == BiasGradient::none;
  }

  // Whether it takes more than one alpha, one beta, a source, a bias and ReLU without a mask.
  [[nodiscard]] constexpr bool is_elaborate() const {
    return alphas.data != nullptr || betas.data != nullptr || activation > Activation::relu || has_mask();
  }

  // Whether a GEMM kernel has anything to do for it. A gradient has a kernel of its own.
  [[nodiscard]] constexpr bool changes_epilogue() const {
    return source.data != nullptr || adds_bias() || activation != Activation::none || is_elaborate();
  }

  [[nodiscard]] constexpr bool has_mask() const { return aux.data != nullptr && aux_is_bits(activation); }

  constexpr bool operator==(const Fusion&) const = default;
};

}  // namespace tgblas
