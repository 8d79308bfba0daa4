// Batches of op(A) X = alpha B, or of X op(A) = alpha B, where A is triangular and X replaces B.
#pragma once

#include <cstdint>

#include "core/data_type.hpp"
#include "shim/handle.hpp"

namespace tgblas::shim {

// The enums are held as int, because a caller may pass any.
struct TrsmCall {
  int side = CUBLAS_SIDE_LEFT;
  int uplo = CUBLAS_FILL_MODE_LOWER;
  int trans = CUBLAS_OP_N;
  int diag = CUBLAS_DIAG_NON_UNIT;
  std::int64_t m = 0;
  std::int64_t n = 0;
  const void* alpha = nullptr;
  const void* a = nullptr;  // a pointer array, like B
  std::int64_t lda = 0;
  const void* b = nullptr;
  std::int64_t ldb = 0;
  std::int64_t batch = 0;
  DataType type = DataType::f32;
};

cublasStatus_t serve(Routine routine, const TrsmCall& call, const HandleState& state);

}  // namespace tgblas::shim
