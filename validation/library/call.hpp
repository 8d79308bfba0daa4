// The arguments of one call in the ABI's own terms. Unlike a Case, they may be invalid.
#pragma once

#include <cublas_v2.h>

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "gemm/case.hpp"

namespace tgblas::validation {

// The addresses that a call gets. For a routine that takes arrays, the first three are those arrays.
struct Pointers {
  const void* a = nullptr;
  const void* b = nullptr;
  void* c = nullptr;
  const void* alpha = nullptr;  // these two only for a case with device scalars
  const void* beta = nullptr;
};

// gemv takes transa, m, n and lda for its matrix, and ldb and ldc as the increments of x and y.
struct Group {
  int transa = 0;
  int transb = 0;
  std::int64_t m = 0;
  std::int64_t n = 0;
  std::int64_t k = 0;
  std::int64_t lda = 0;
  std::int64_t ldb = 0;
  std::int64_t ldc = 0;
  std::int64_t batch = 1;
};

// Enumerations are ints here, so that they can hold values that cuBLAS does not define.
struct Call {
  std::string symbol;
  EntryPoint entry_point;
  cublasPointerMode_t pointer_mode = CUBLAS_POINTER_MODE_HOST;
  cublasMath_t math_mode = CUBLAS_DEFAULT_MATH;
  bool null_handle = false;
  std::vector<Group> groups{};
  Pointers pointers;
  std::vector<std::byte> host_alpha{};  // one value for each group; if empty, `pointers` has the address
  std::vector<std::byte> host_beta{};
  long long a_stride = 0;
  long long b_stride = 0;
  long long c_stride = 0;
  int a_type = 0;
  int b_type = 0;
  int c_type = 0;
  int compute_type = 0;
  int algo = CUBLAS_GEMM_DEFAULT;
};

Call call_of(const Case& gemm, Pointers pointers);

// Appends alpha or beta as the library reads it.
void append_scalar(std::vector<std::byte>& bytes, const Types& types, Complex scalar);

}  // namespace tgblas::validation
