// What cuBLASLt adds to a GEMM. For each element, in the scalars' type:
//
//   x = alpha (A B) + beta source + bias,   C = activation(x)
#pragma once

#include <cstdint>

#include "core/data_type.hpp"

namespace tgblas {

// A forward one stores x in `aux`, if there is one. A backward one multiplies x by the slope at `aux`.
// ReLU's aux is one bit for each element, and GELU is the approximation by tanh.
enum class Activation : std::uint8_t { none, relu, gelu, relu_backward, gelu_backward };

// What is summed along each row, and stored in `bias`. B's rows are C's columns.
enum class BiasGradient : std::uint8_t { none, of_c, of_a, of_b };

// A column-major matrix of C's size, or a vector. `ld` and `stride`, to the next entry, are in elements.
struct Companion {
  void* data = nullptr;
  std::int64_t ld = 0;
  std::int64_t stride = 0;

  constexpr bool operator==(const Companion&) const = default;
};

struct Fusion {
  Companion source{};  // of C's type and order. If null, beta scales C itself
  Companion alphas{};  // one for each row, in device memory, in place of Scalars::alpha
  Companion bias{};    // one for each row. Added, unless there is a bias gradient to store in it
  Companion aux{};     // of C's type, or bits
  DataType bias_type{};
  Activation activation = Activation::none;
  BiasGradient bias_gradient = BiasGradient::none;

  constexpr bool operator==(const Fusion&) const = default;
};

}  // namespace tgblas
