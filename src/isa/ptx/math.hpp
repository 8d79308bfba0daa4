// What an activation needs beside multiply-adds.
#pragma once

#include "kernel.hpp"

namespace tgblas::isa {

// These two are off by at most two units in the last place, and flush subnormals to zero.
TG_DEVICE float exp2(float x) {
  float result = 0;
  asm("ex2.approx.ftz.f32 %0, %1;" : "=f"(result) : "f"(x));
  return result;
}

TG_DEVICE float reciprocal(float x) {
  float result = 0;
  asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(result) : "f"(x));
  return result;
}

// One instruction, with a relative error of 2^-11 at most.
TG_DEVICE float rough_tanh(float x) {
#if __CUDA_ARCH__ >= 750
  float result = 0;
  asm("tanh.approx.f32 %0, %1;" : "=f"(result) : "f"(x));
  return result;
#else
  return 1 - 2 * reciprocal(1 + exp2(2.88539008F * x));
#endif
}

TG_DEVICE double exp2(double x) { return ::exp2(x); }
TG_DEVICE double reciprocal(double x) { return __drcp_rn(x); }

// A product that is never merged into a multiply-add, so that it has the same bits in every kernel.
TG_DEVICE float multiply(float a, float b) { return __fmul_rn(a, b); }
TG_DEVICE double multiply(double a, double b) { return __dmul_rn(a, b); }

// To the nearest, ties to even, and saturated. NaN gives 0.
TG_DEVICE std::int8_t round_to_int8(float x) {
  int result = 0;
  asm("cvt.rni.sat.s8.f32 %0, %1;" : "=r"(result) : "f"(x));
  return static_cast<std::int8_t>(result);
}

}  // namespace tgblas::isa
