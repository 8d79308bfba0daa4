// Conversions and byte shuffles within a thread.
#pragma once

#include "memory.hpp"

namespace tgblas::isa {

namespace sim {

std::uint32_t round_to_halves(float low, float high);
std::uint32_t round_to_bfloat16s(float low, float high);

}  // namespace sim

float widen(Half value);
TG_DEVICE float widen(BFloat16 value) { return to_float(value); }

template <class T>
TG_DEVICE std::uint32_t round_pair(float low, float high) {
  return std::is_same_v<T, Half> ? sim::round_to_halves(low, high) : sim::round_to_bfloat16s(low, high);
}

std::uint32_t round_to_tf32(std::uint32_t bits);
std::uint32_t permute_bytes(std::uint32_t low, std::uint32_t high, std::uint32_t selector);
TG_DEVICE double negated_if(bool negates, double value) { return negates ? -value : value; }

TG_DEVICE float multiply_add(float a, float b, float c) { return __builtin_fmaf(a, b, c); }
TG_DEVICE double multiply_add(double a, double b, double c) { return __builtin_fma(a, b, c); }
TG_DEVICE std::int32_t multiply_add(std::int32_t a, std::int32_t b, std::int32_t c) {
  return static_cast<std::int32_t>(static_cast<std::uint32_t>(a) * b + c);
}

// Each part is rounded twice.
template <class T>
TG_DEVICE Complex<T> multiply_add(Complex<T> a, Complex<T> b, Complex<T> c) {
  return {multiply_add(-a.imaginary, b.imaginary, multiply_add(a.real, b.real, c.real)),
          multiply_add(a.imaginary, b.real, multiply_add(a.real, b.imaginary, c.imaginary))};
}

}  // namespace tgblas::isa
