// y = alpha op(A) x + beta y, which runs as a GEMM with one column or one row.
#pragma once

#include <cstdint>

#include "shim/fallback.hpp"
#include "shim/gemm_call.hpp"

namespace tgblas::shim {

// In `types` and `batch`, B stands for x and C for y.
struct GemvCall {
  int trans = CUBLAS_OP_N;
  std::int64_t m = 0;  // of A as it is stored
  std::int64_t n = 0;
  const void* alpha = nullptr;
  const void* a = nullptr;
  std::int64_t lda = 0;
  const void* x = nullptr;
  std::int64_t incx = 0;
  const void* beta = nullptr;
  void* y = nullptr;
  std::int64_t incy = 0;
  GemmTypes types;
  Batch batch{};
};

// Uncounted, for a handle of our own.
cublasStatus_t serve(Routine routine, const GemvCall& call, const HandleState& state);

// As a GEMM, for batch-invariant mode.
cublasStatus_t serve_or_forward(const GemvCall& call, const Handle& handle, const Fallback& fallback);

}  // namespace tgblas::shim
