// What the stub's cuBLAS and cuBLASLt share. It is hidden, so that each copy of the stub has its own.
#pragma once

#include <cublas_v2.h>

#include <complex>
#include <cstdlib>
#include <string_view>

#include "judge/encoding.hpp"

#pragma GCC visibility push(hidden)
namespace stub {

using tgblas::validation::Bits;
using tgblas::validation::Element;
using Value = std::complex<double>;

inline std::uint64_t calls = 0;

inline bool has_fault(std::string_view name) {
  const char* fault = std::getenv(FAULT_VARIABLE);
  return fault != nullptr && name == fault;
}

inline Element element_of(cudaDataType type) {
  switch (type) {
    case CUDA_R_16F:
      return Element::f16;
    case CUDA_R_16BF:
      return Element::bf16;
    case CUDA_R_32F:
    case CUDA_C_32F:
      return Element::f32;
    case CUDA_R_64F:
    case CUDA_C_64F:
      return Element::f64;
    case CUDA_R_8I:
    case CUDA_C_8I:
      return Element::i8;
    default:
      return Element::i32;
  }
}

inline double value_at(Element element, const void* data, std::int64_t index) {
  return decode(element, load(element, data, index));
}

inline int parts_of(cudaDataType type) {
  return type == CUDA_C_8I || type == CUDA_C_32F || type == CUDA_C_64F ? 2 : 1;
}

inline Value value_at(Element element, int parts, const void* data, std::int64_t index) {
  return {value_at(element, data, index * parts), parts == 2 ? value_at(element, data, index * 2 + 1) : 0};
}

}  // namespace stub
#pragma GCC visibility pop
