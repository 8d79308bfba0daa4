// The parameter lists of the GEMM routines. Each only describes its call and submits it.
// They are macros because a template cannot have a C name.
#pragma once

#include "shim/grouped_call.hpp"
#include "shim/signatures/types.hpp"
#include "shim/submit.hpp"

// NOLINTBEGIN(bugprone-macro-parentheses): a type takes none

#define TGBLAS_GEMM_FIELDS(output)                                                                        \
  .transa = transa, .transb = transb, .m = m, .n = n, .k = k, .alpha = alpha, .a = a, .lda = lda, .b = b, \
  .ldb = ldb, .beta = beta, .c = output, .ldc = ldc

#define TGBLAS_GEMM(name, Int, T)                                                                           \
  extern "C" cublasStatus_t name(cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb, \
                                 Int m, Int n, Int k, const T* alpha, const T* a, Int lda, const T* b,      \
                                 Int ldb, const T* beta, T* c, Int ldc) {                                   \
    const GemmCall call{TGBLAS_GEMM_FIELDS(c), .types = types_of<T>};                                       \
    return submit(Routine::name, handle, call, transa, transb, m, n, k, alpha, a, lda, b, ldb, beta, c,     \
                  ldc);                                                                                     \
  }

#define TGBLAS_GEMM_BATCHED(name, Int, T)                                                                    \
  extern "C" cublasStatus_t name(cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb,  \
                                 Int m, Int n, Int k, const T* alpha, const T* const a[], Int lda,           \
                                 const T* const b[], Int ldb, const T* beta, T* const c[], Int ldc,          \
                                 Int count) {                                                                \
    const GemmCall call{TGBLAS_GEMM_FIELDS(leading_to_output(c)), .types = types_of<T>,                      \
                        .batch = of_pointer_arrays(count)};                                                  \
    return submit(Routine::name, handle, call, transa, transb, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc, \
                  count);                                                                                    \
  }

#define TGBLAS_GEMM_STRIDED(name, Int, T)                                                                    \
  extern "C" cublasStatus_t name(cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb,  \
                                 Int m, Int n, Int k, const T* alpha, const T* a, Int lda,                   \
                                 long long stride_a, const T* b, Int ldb, long long stride_b, const T* beta, \
                                 T* c, Int ldc, long long stride_c, Int count) {                             \
    const GemmCall call{TGBLAS_GEMM_FIELDS(c), .types = types_of<T>,                                         \
                        .batch = {.count = count,                                                            \
                                  .stride_a = stride_a,                                                      \
                                  .stride_b = stride_b,                                                      \
                                  .stride_c = stride_c,                                                      \
                                  .is_asked_for = true}};                                                    \
    return submit(Routine::name, handle, call, transa, transb, m, n, k, alpha, a, lda, stride_a, b, ldb,     \
                  stride_b, beta, c, ldc, stride_c, count);                                                  \
  }

#define TGBLAS_GEMM_MIXED(name, Int, T)                                                                     \
  extern "C" cublasStatus_t name(cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb, \
                                 Int m, Int n, Int k, const T* alpha, const void* a, cudaDataType a_type,   \
                                 Int lda, const void* b, cudaDataType b_type, Int ldb, const T* beta,       \
                                 void* c, cudaDataType c_type, Int ldc) {                                   \
    const GemmCall call{TGBLAS_GEMM_FIELDS(c), .types = mixed_types<T>(a_type, b_type, c_type)};            \
    return submit(Routine::name, handle, call, transa, transb, m, n, k, alpha, a, a_type, lda, b, b_type,   \
                  ldb, beta, c, c_type, ldc);                                                               \
  }

#define TGBLAS_GEMM_EX(name, Int, T)                                                                        \
  extern "C" cublasStatus_t name(cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb, \
                                 Int m, Int n, Int k, const T* alpha, const void* a, cudaDataType a_type,   \
                                 Int lda, const void* b, cudaDataType b_type, Int ldb, const T* beta,       \
                                 void* c, cudaDataType c_type, Int ldc, cublasComputeType_t compute_type,   \
                                 cublasGemmAlgo_t algo) {                                                   \
    const GemmCall call{TGBLAS_GEMM_FIELDS(c), .types = {a_type, b_type, c_type, compute_type},             \
                        .algo = algo};                                                                      \
    return submit(Routine::name, handle, call, transa, transb, m, n, k, alpha, a, a_type, lda, b, b_type,   \
                  ldb, beta, c, c_type, ldc, compute_type, algo);                                           \
  }

#define TGBLAS_GEMM_BATCHED_EX(name, Int, T)                                                                \
  extern "C" cublasStatus_t name(cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb, \
                                 Int m, Int n, Int k, const T* alpha, const void* const a[],                \
                                 cudaDataType a_type, Int lda, const void* const b[], cudaDataType b_type,  \
                                 Int ldb, const T* beta, void* const c[], cudaDataType c_type, Int ldc,     \
                                 Int count, cublasComputeType_t compute_type, cublasGemmAlgo_t algo) {      \
    const GemmCall call{TGBLAS_GEMM_FIELDS(leading_to_output(c)),                                           \
                        .types = {a_type, b_type, c_type, compute_type}, .batch = of_pointer_arrays(count), \
                        .algo = algo};                                                                      \
    return submit(Routine::name, handle, call, transa, transb, m, n, k, alpha, a, a_type, lda, b, b_type,   \
                  ldb, beta, c, c_type, ldc, count, compute_type, algo);                                    \
  }

#define TGBLAS_GEMM_STRIDED_EX(name, Int, T)                                                                \
  extern "C" cublasStatus_t name(                                                                           \
      cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb, Int m, Int n, Int k,       \
      const T* alpha, const void* a, cudaDataType a_type, Int lda, long long stride_a, const void* b,       \
      cudaDataType b_type, Int ldb, long long stride_b, const T* beta, void* c, cudaDataType c_type,        \
      Int ldc, long long stride_c, Int count, cublasComputeType_t compute_type, cublasGemmAlgo_t algo) {    \
    const GemmCall call{TGBLAS_GEMM_FIELDS(c), .types = {a_type, b_type, c_type, compute_type},             \
                        .batch = {.count = count,                                                           \
                                  .stride_a = stride_a,                                                     \
                                  .stride_b = stride_b,                                                     \
                                  .stride_c = stride_c,                                                     \
                                  .is_asked_for = true},                                                    \
                        .algo = algo};                                                                      \
    return submit(Routine::name, handle, call, transa, transb, m, n, k, alpha, a, a_type, lda, stride_a, b, \
                  b_type, ldb, stride_b, beta, c, c_type, ldc, stride_c, count, compute_type, algo);        \
  }

#define TGBLAS_GEMM_GROUPED(name, Int, T)                                                                    \
  extern "C" cublasStatus_t name(cublasHandle_t handle, const cublasOperation_t transa[],                    \
                                 const cublasOperation_t transb[], const Int m[], const Int n[],             \
                                 const Int k[], const T* alpha, const T* const a[], const Int lda[],         \
                                 const T* const b[], const Int ldb[], const T* beta, T* const c[],           \
                                 const Int ldc[], Int group_count, const Int group_size[]) {                 \
    const GroupedCall call{TGBLAS_GEMM_FIELDS(leading_to_output(c)), .types = types_of<T>,                   \
                           .group_count = group_count, .group_size = group_size};                            \
    return submit(Routine::name, handle, call, transa, transb, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc, \
                  group_count, group_size);                                                                  \
  }

#define TGBLAS_GEMM_GROUPED_EX(name, Int, T)                                                              \
  extern "C" cublasStatus_t name(                                                                         \
      cublasHandle_t handle, const cublasOperation_t transa[], const cublasOperation_t transb[],          \
      const Int m[], const Int n[], const Int k[], const T* alpha, const void* const a[],                 \
      cudaDataType a_type, const Int lda[], const void* const b[], cudaDataType b_type, const Int ldb[],  \
      const T* beta, void* const c[], cudaDataType c_type, const Int ldc[], Int group_count,              \
      const Int group_size[], cublasComputeType_t compute_type) {                                         \
    const GroupedCall call{TGBLAS_GEMM_FIELDS(leading_to_output(c)),                                      \
                           .types = {a_type, b_type, c_type, compute_type}, .group_count = group_count,   \
                           .group_size = group_size};                                                     \
    return submit(Routine::name, handle, call, transa, transb, m, n, k, alpha, a, a_type, lda, b, b_type, \
                  ldb, beta, c, c_type, ldc, group_count, group_size, compute_type);                      \
  }

// NOLINTEND(bugprone-macro-parentheses)
