// The parameter lists of the routines that GEMM programs also import.
#pragma once

#include "shim/copy_call.hpp"
#include "shim/gemv_call.hpp"
#include "shim/signatures/types.hpp"
#include "shim/submit.hpp"
#include "shim/trsm_call.hpp"

// NOLINTBEGIN(bugprone-macro-parentheses): a type takes none

#define TGBLAS_GEMV_FIELDS(output)                                                                        \
  .trans = trans, .m = m, .n = n, .alpha = alpha, .a = a, .lda = lda, .x = x, .incx = incx, .beta = beta, \
  .y = output, .incy = incy

#define TGBLAS_GEMV(name, Int, Scalar, Input, Output)                                                    \
  extern "C" cublasStatus_t name(cublasHandle_t handle, cublasOperation_t trans, Int m, Int n,           \
                                 const Scalar* alpha, const Input* a, Int lda, const Input* x, Int incx, \
                                 const Scalar* beta, Output* y, Int incy) {                              \
    const GemvCall call{TGBLAS_GEMV_FIELDS(y), .types = types_of<Scalar, Input, Output>};                \
    return submit_companion(Routine::name, handle, call, trans, m, n, alpha, a, lda, x, incx, beta, y,   \
                            incy);                                                                       \
  }

#define TGBLAS_GEMV_BATCHED(name, Int, Scalar, Input, Output)                                                \
  extern "C" cublasStatus_t name(cublasHandle_t handle, cublasOperation_t trans, Int m, Int n,               \
                                 const Scalar* alpha, const Input* const a[], Int lda,                       \
                                 const Input* const x[], Int incx, const Scalar* beta, Output* const y[],    \
                                 Int incy, Int count) {                                                      \
    const GemvCall call{TGBLAS_GEMV_FIELDS(leading_to_output(y)), .types = types_of<Scalar, Input, Output>,  \
                        .batch = of_pointer_arrays(count)};                                                  \
    return submit_companion(Routine::name, handle, call, trans, m, n, alpha, a, lda, x, incx, beta, y, incy, \
                            count);                                                                          \
  }

#define TGBLAS_GEMV_STRIDED(name, Int, Scalar, Input, Output)                                           \
  extern "C" cublasStatus_t name(cublasHandle_t handle, cublasOperation_t trans, Int m, Int n,          \
                                 const Scalar* alpha, const Input* a, Int lda, long long stride_a,      \
                                 const Input* x, Int incx, long long stride_x, const Scalar* beta,      \
                                 Output* y, Int incy, long long stride_y, Int count) {                  \
    const GemvCall call{                                                                                \
        TGBLAS_GEMV_FIELDS(y), .types = types_of<Scalar, Input, Output>,                                \
        .batch = {.count = count, .stride_a = stride_a, .stride_b = stride_x, .stride_c = stride_y}};   \
    return submit_companion(Routine::name, handle, call, trans, m, n, alpha, a, lda, stride_a, x, incx, \
                            stride_x, beta, y, incy, stride_y, count);                                  \
  }

#define TGBLAS_TRSM_BATCHED(name, Int, T)                                                                 \
  extern "C" cublasStatus_t name(cublasHandle_t handle, cublasSideMode_t side, cublasFillMode_t uplo,     \
                                 cublasOperation_t trans, cublasDiagType_t diag, Int m, Int n,            \
                                 const T* alpha, const T* const a[], Int lda, T* const b[], Int ldb,      \
                                 Int count) {                                                             \
    const TrsmCall call{.side = side,                                                                     \
                        .uplo = uplo,                                                                     \
                        .trans = trans,                                                                   \
                        .diag = diag,                                                                     \
                        .m = m,                                                                           \
                        .n = n,                                                                           \
                        .alpha = alpha,                                                                   \
                        .a = a,                                                                           \
                        .lda = lda,                                                                       \
                        .b = b,                                                                           \
                        .ldb = ldb,                                                                       \
                        .batch = count,                                                                   \
                        .type = std::is_same_v<T, double> ? DataType::f64 : DataType::f32};               \
    return submit_companion(Routine::name, handle, call, side, uplo, trans, diag, m, n, alpha, a, lda, b, \
                            ldb, count);                                                                  \
  }

#define TGBLAS_VECTOR_FIELDS                                                                          \
  .columns = {"n", n}, .element_bytes = element_bytes, .from = x, .from_ld = {"incx", incx}, .to = y, \
  .to_ld = {"incy", incy}

#define TGBLAS_MATRIX_FIELDS                                                                       \
  .rows = {"rows", rows}, .columns = {"cols", columns}, .element_bytes = element_bytes, .from = a, \
  .from_ld = {"lda", lda}, .to = b, .to_ld = {"ldb", ldb}

#define TGBLAS_COPY_VECTOR(name, Int, T)                                                           \
  extern "C" cublasStatus_t name(Int n, Int element_bytes, const T* x, Int incx, T* y, Int incy) { \
    const CopyCall call{TGBLAS_VECTOR_FIELDS};                                                     \
    return submit_copy(Routine::name, call, n, element_bytes, x, incx, y, incy);                   \
  }

#define TGBLAS_COPY_VECTOR_ASYNC(name, Int, T)                                                   \
  extern "C" cublasStatus_t name(Int n, Int element_bytes, const T* x, Int incx, T* y, Int incy, \
                                 cudaStream_t stream) {                                          \
    const CopyCall call{TGBLAS_VECTOR_FIELDS, .stream = stream};                                 \
    return submit_copy(Routine::name, call, n, element_bytes, x, incx, y, incy, stream);         \
  }

#define TGBLAS_COPY_MATRIX(name, Int, T)                                                              \
  extern "C" cublasStatus_t name(Int rows, Int columns, Int element_bytes, const T* a, Int lda, T* b, \
                                 Int ldb) {                                                           \
    const CopyCall call{TGBLAS_MATRIX_FIELDS};                                                        \
    return submit_copy(Routine::name, call, rows, columns, element_bytes, a, lda, b, ldb);            \
  }

#define TGBLAS_COPY_MATRIX_ASYNC(name, Int, T)                                                        \
  extern "C" cublasStatus_t name(Int rows, Int columns, Int element_bytes, const T* a, Int lda, T* b, \
                                 Int ldb, cudaStream_t stream) {                                      \
    const CopyCall call{TGBLAS_MATRIX_FIELDS, .stream = stream};                                      \
    return submit_copy(Routine::name, call, rows, columns, element_bytes, a, lda, b, ldb, stream);    \
  }

// NOLINTEND(bugprone-macro-parentheses)
