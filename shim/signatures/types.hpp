// What the C types of a routine's parameters say about its call.
#pragma once

#include <cublas_v2.h>

#include <type_traits>

#include "shim/gemm_call.hpp"

namespace tgblas::shim {

template <class Element>
constexpr int code_of() {
  if (std::is_same_v<Element, __half>) return CUDA_R_16F;
  if (std::is_same_v<Element, __nv_bfloat16>) return CUDA_R_16BF;
  if (std::is_same_v<Element, float>) return CUDA_R_32F;
  if (std::is_same_v<Element, double>) return CUDA_R_64F;
  return std::is_same_v<Element, cuComplex> ? CUDA_C_32F : CUDA_C_64F;
}

// The data type of the scalars serves as the compute type, as it did before cuBLAS 11.
template <class Scalar, class Input = Scalar, class Output = Scalar>
constexpr GemmTypes types_of{code_of<Input>(), code_of<Input>(), code_of<Output>(), code_of<Scalar>()};

template <class Scalar>
constexpr GemmTypes mixed_types(int a, int b, int c) {
  return {a, b, c, code_of<Scalar>(), std::is_same_v<Scalar, float> ? ScalarKind::real : ScalarKind::complex};
}

constexpr Batch of_pointer_arrays(std::int64_t count) {
  return {.count = count, .pointer_arrays = true, .is_asked_for = true};
}

// The array of pointers to C is constant, but what it leads to is written.
inline void* leading_to_output(const void* array) { return const_cast<void*>(array); }

}  // namespace tgblas::shim
