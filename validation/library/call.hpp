// The arguments of one call in the ABI's own terms. Unlike a Case, they may be invalid.
#pragma once

#include <cublas_v2.h>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "gemm/case.hpp"

namespace tgblas::validation {

// The addresses that a call gets. For a routine that takes arrays, the first three are those arrays.
struct Pointers {
  const void* a = nullptr;
  const void* b = nullptr;
  void* c = nullptr;
  const void* alpha = nullptr;  // these two only for scalars on the device
  const void* beta = nullptr;
  const void* source = nullptr;  // these three only for cuBLASLt
  void* bias = nullptr;
  void* aux = nullptr;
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

struct LtLayout {
  int type = 0;
  std::int32_t order = 0;
  std::uint64_t rows = 0;
  std::uint64_t columns = 0;
  std::int64_t ld = 0;
  std::int64_t stride = 0;
};

// The attributes of cuBLASLt's descriptors, each in the type that it takes.
struct LtArguments {
  LtLayout a{};
  LtLayout b{};
  LtLayout source{};
  LtLayout result{};
  int scale_type = 0;
  std::int32_t pointer_mode = 0;
  std::int64_t alpha_stride = 0;
  std::uint32_t epilogue = 0;
  std::optional<std::int32_t> bias_type{};
  std::int64_t bias_stride = 0;
  std::int64_t aux_ld = 0;
  std::int64_t aux_stride = 0;
  bool null_algo = false;
  bool own_handle = false;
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
  LtArguments lt{};
};

Call call_of(const Case& gemm, Pointers pointers);

// Appends alpha or beta as the library reads it.
void append_scalar(std::vector<std::byte>& bytes, const Types& types, Complex scalar);

}  // namespace tgblas::validation
