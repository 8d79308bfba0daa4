// Stands in for libcublas.so.12 or .13, and computes f32 GEMMs without transposes, summing in double.
// With STUB_ERROR set, it adds that much to the last element of each C.
#include <cublas_v2.h>

#include <cstdio>
#include <cstdlib>

struct cublasContext {           // NOLINT(readability-identifier-naming): cuBLAS's name
  long long major = STUB_MAJOR;  // tgblas reads a handle's first eight bytes
};

namespace {

// The real one would misread another's handle.
cublasStatus_t check(cublasHandle_t handle) {
  if (handle->major != STUB_MAJOR) std::abort();
  return CUBLAS_STATUS_SUCCESS;
}

template <class Value>
cublasStatus_t get_default(cublasHandle_t handle, Value* value) {
  *value = {};
  return check(handle);
}

cublasStatus_t multiply(int m, int n, int k, float alpha, const float* a, int lda, const float* b, int ldb,
                        float beta, float* c, int ldc) {
  if (lda < m) return CUBLAS_STATUS_INVALID_VALUE;
  for (int column = 0; column < n; ++column) {
    for (int row = 0; row < m; ++row) {
      double sum = 0;
      for (int i = 0; i < k; ++i) sum += static_cast<double>(a[row + i * lda]) * b[i + column * ldb];
      c[row + column * ldc] = static_cast<float>(alpha * sum + beta * c[row + column * ldc]);
    }
  }
  if (const char* error = std::getenv("STUB_ERROR")) c[m - 1 + (n - 1) * ldc] += std::strtof(error, nullptr);
  return CUBLAS_STATUS_SUCCESS;
}

}  // namespace

extern "C" {

int stub_cublas_major() { return STUB_MAJOR; }

cublasStatus_t cublasCreate_v2(cublasHandle_t* handle) {
  static cublasContext only;
  *handle = &only;
  return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasGetProperty(libraryPropertyType /*type*/, int* value) {
  *value = STUB_MAJOR;
  return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasGetStream_v2(cublasHandle_t handle, cudaStream_t* stream) {
  return get_default(handle, stream);
}
cublasStatus_t cublasGetPointerMode_v2(cublasHandle_t handle, cublasPointerMode_t* mode) {
  return get_default(handle, mode);
}
cublasStatus_t cublasGetMathMode(cublasHandle_t handle, cublasMath_t* mode) {
  return get_default(handle, mode);
}
cublasStatus_t cublasGetSmCountTarget(cublasHandle_t handle, int* target) {
  return get_default(handle, target);
}

cublasStatus_t cublasSaxpy_v2(cublasHandle_t handle, int /*n*/, const float* alpha, const float* x,
                              int /*incx*/, float* y, int /*incy*/) {
  *y += *alpha * *x;
  return check(handle);
}

cublasStatus_t cublasSgemv_v2(cublasHandle_t handle, cublasOperation_t /*trans*/, int m, int n,
                              const float* alpha, const float* a, int lda, const float* x, int /*incx*/,
                              const float* beta, float* y, int /*incy*/) {
  check(handle);
  return multiply(m, 1, n, *alpha, a, lda, x, n, *beta, y, m);
}

cublasStatus_t cublasSgemm_v2(cublasHandle_t handle, cublasOperation_t /*transa*/,
                              cublasOperation_t /*transb*/, int m, int n, int k, const float* alpha,
                              const float* a, int lda, const float* b, int ldb, const float* beta, float* c,
                              int ldc) {
  check(handle);
  return multiply(m, n, k, *alpha, a, lda, b, ldb, *beta, c, ldc);
}

cublasStatus_t cublasSgemmBatched(cublasHandle_t handle, cublasOperation_t /*transa*/,
                                  cublasOperation_t /*transb*/, int m, int n, int k, const float* alpha,
                                  const float* const a[], int lda, const float* const b[], int ldb,
                                  const float* beta, float* const c[], int ldc, int count) {
  for (int i = 0; i < count; ++i) multiply(m, n, k, *alpha, a[i], lda, b[i], ldb, *beta, c[i], ldc);
  return check(handle);
}

cublasStatus_t cublasSgemmStridedBatched(cublasHandle_t handle, cublasOperation_t /*transa*/,
                                         cublasOperation_t /*transb*/, int m, int n, int k,
                                         const float* alpha, const float* a, int lda, long long stride_a,
                                         const float* b, int ldb, long long stride_b, const float* beta,
                                         float* c, int ldc, long long stride_c, int count) {
  for (int i = 0; i < count; ++i) {
    multiply(m, n, k, *alpha, a + i * stride_a, lda, b + i * stride_b, ldb, *beta, c + i * stride_c, ldc);
  }
  return check(handle);
}

// For types that tgblas lacks.
cublasStatus_t cublasSgemmEx(cublasHandle_t handle, cublasOperation_t /*transa*/,
                             cublasOperation_t /*transb*/, int /*m*/, int /*n*/, int /*k*/,
                             const float* /*alpha*/, const void* /*a*/, cudaDataType /*a_type*/, int /*lda*/,
                             const void* /*b*/, cudaDataType /*b_type*/, int /*ldb*/, const float* /*beta*/,
                             void* /*c*/, cudaDataType /*c_type*/, int /*ldc*/) {
  std::printf("cuBLAS %d multiplies FP8\n", STUB_MAJOR);
  return check(handle);
}

}  // extern "C"
