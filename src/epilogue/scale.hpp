// alpha and beta, from the caller to the arithmetic.
#pragma once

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
};

inline ScaleArguments scale_arguments(const Problem& problem) {
  const Scalars& scalars = problem.scalars;
  const DataType type = scalar_type(problem.compute);
  const bool has_product = problem.k > 0;
  if (scalars.on_device) {
    return {.device_alpha = has_product ? scalars.alpha : nullptr,
            .device_beta = scalars.beta,
            .device_halves = type == DataType::f16};
  }
  return {.alpha = has_product ? read_scalar(scalars.alpha, type) : Complex<double>{},
          .beta = read_scalar(scalars.beta, type)};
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

  [[nodiscard]] TG_DEVICE bool reads_operands() const { return alpha_ != Value{}; }
  [[nodiscard]] TG_DEVICE bool reads_c() const { return beta_ != Value{}; }

  [[nodiscard]] TG_DEVICE Value operator()(Value sum) const {
    return isa::multiply_add(alpha_, sum, Value{0});
  }
  [[nodiscard]] TG_DEVICE Value operator()(Value sum, Value c) const {
    return isa::multiply_add(alpha_, sum, isa::multiply_add(beta_, c, Value{0}));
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

}  // namespace tgblas
