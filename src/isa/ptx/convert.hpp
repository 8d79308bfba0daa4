// Conversions and byte shuffles within a thread.
#pragma once

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include "memory.hpp"

namespace tgblas::isa {

TG_DEVICE float widen(Half value) { return __half2float(__ushort_as_half(value.bits)); }
TG_DEVICE float widen(BFloat16 value) { return __uint_as_float(std::uint32_t{value.bits} << 16); }

// Rounds two floats to the nearest T, ties to even, and packs them with `low` in the low half.
template <class T>
TG_DEVICE std::uint32_t round_pair(float low, float high) {
  if constexpr (std::is_same_v<T, Half>) {
    return detail::same_bits<std::uint32_t>(__floats2half2_rn(low, high));
  } else {
    return detail::same_bits<std::uint32_t>(__floats2bfloat162_rn(low, high));
  }
}

// Rounds a float's bits to the nearest tf32, ties away from zero; mma alone would truncate. sm_80.
TG_DEVICE std::uint32_t round_to_tf32(std::uint32_t bits) {
  std::uint32_t rounded = 0;
  asm("cvt.rna.tf32.f32 %0, %1;" : "=r"(rounded) : "f"(__uint_as_float(bits)));
  return rounded;
}

// Byte i of the result is the byte of `high`:`low` whose number, 0 to 7, is nibble i of `selector`.
TG_DEVICE std::uint32_t permute_bytes(std::uint32_t low, std::uint32_t high, std::uint32_t selector) {
  return __byte_perm(low, high, selector);
}

// One XOR, where a negation would take a turn at the units for doubles. Spelled with a 64-bit XOR, it makes
// ptxas copy the result on its way to an mma.
TG_DEVICE double negated_if(bool negates, double value) {
  return __hiloint2double(__double2hiint(value) ^ (negates ? INT32_MIN : 0), __double2loint(value));
}

// a * b + c, rounded once. Integers wrap around.
TG_DEVICE float multiply_add(float a, float b, float c) { return __fmaf_rn(a, b, c); }
TG_DEVICE double multiply_add(double a, double b, double c) { return __fma_rn(a, b, c); }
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
