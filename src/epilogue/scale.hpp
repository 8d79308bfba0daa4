// alpha and beta, from the caller to the arithmetic.
#pragma once

#include <bit>

#include "core/problem.hpp"
#include "isa.hpp"

namespace tgblas {

// Each scalar comes by value, or by a pointer that the kernel follows when it runs.
struct ScaleArguments {
  Complex<double> alpha{};
  Complex<double> beta{};
  const void* device_alpha = nullptr;
  const void* device_beta = nullptr;
  bool device_halves = false;
  bool deferred = false;  // to a later kernel. This one only learns whether alpha is 0

  [[nodiscard]] constexpr bool is_on_device() const {
    return device_alpha != nullptr || device_beta != nullptr;
  }
};

// A scalar that the fusion has a vector for counts as 1. The floats of an int8 C come as integers with
// the same bits, since that is the type of its sums; see as_floats().
inline ScaleArguments scale_arguments(const Problem& problem) {
  const Scalars& scalars = problem.scalars;
  const DataType type = scalar_type(problem.compute);
  ScaleArguments arguments{.device_halves = type == DataType::f16};
  const auto pass = [&](const void* scalar, const Companion& vector, Complex<double>& value,
                        const void*& pointer) {
    if (vector.data != nullptr) {
      value = {1, 0};
    } else if (scalars.on_device) {
      pointer = scalar;
    } else {
      value = read_scalar(scalar, type);
    }
  };
  if (problem.k > 0) pass(scalars.alpha, problem.fusion.alphas, arguments.alpha, arguments.device_alpha);
  pass(scalars.beta, problem.fusion.betas, arguments.beta, arguments.device_beta);
  return arguments;
}

// A term whose scalar is zero is left out, not multiplied: its matrices may hold NaN, or not exist.
template <class Value>
class Scale {
 public:
  TG_DEVICE explicit Scale(const ScaleArguments& arguments)
      : alpha_(fetch(arguments.alpha, arguments.device_alpha, arguments.device_halves)),
        beta_(fetch(arguments.beta, arguments.device_beta, arguments.device_halves)) {
    if (arguments.deferred) {
      alpha_ = reads_operands() ? narrowed<Value>({1, 0}) : Value{};
      beta_ = Value{};
    }
  }

  TG_DEVICE Scale(Value alpha, Value beta) : alpha_(alpha), beta_(beta) {}

  [[nodiscard]] TG_DEVICE Value alpha() const { return alpha_; }
  [[nodiscard]] TG_DEVICE Value beta() const { return beta_; }
  [[nodiscard]] TG_DEVICE bool reads_operands() const { return alpha_ != Value{}; }
  [[nodiscard]] TG_DEVICE bool reads_c() const { return beta_ != Value{}; }

  [[nodiscard]] TG_DEVICE Value operator()(Value sum) const {
    return isa::multiply_add(alpha_, sum, Value{0});
  }
  // Every epilogue goes through this, in this order, and so gives the same bits from the same sum.
  [[nodiscard]] TG_DEVICE Value operator()(Value sum, Value c, Value bias = {}) const {
    return isa::multiply_add(alpha_, sum, isa::multiply_add(beta_, c, bias));
  }

 private:
  static TG_DEVICE Value fetch(Complex<double> value, const void* pointer, bool is_half) {
    if (pointer == nullptr) return narrowed<Value>(value);
    if constexpr (std::is_same_v<Value, float>) {
      if (is_half) return isa::widen(isa::load_global<Half>(pointer));
    }
    return isa::load_global<Value>(pointer);
  }

  Value alpha_;
  Value beta_;
};

// The scalars of an int8 C. The integer 1, which stands for a vector, is still no zero.
TG_DEVICE Scale<float> as_floats(const Scale<std::int32_t>& scale) {
  return {std::bit_cast<float>(scale.alpha()), std::bit_cast<float>(scale.beta())};
}

}  // namespace tgblas
