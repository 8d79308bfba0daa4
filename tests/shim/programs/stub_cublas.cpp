// Stands in for libcublas.so.12 or .13. A GEMM records its arguments and computes nothing.
// It aborts on a handle that it did not make, where the real one would misread it.
#include "stub_cublas.hpp"

#include <cublasLt.h>
#include <cublas_v2.h>

#include <cstdlib>

struct cublasContext : StubHandle {  // NOLINT(readability-identifier-naming): cuBLAS's name
  cudaStream_t stream = nullptr;
  cublasPointerMode_t pointer_mode{};
  cublasMath_t math_mode{};
  int sm_count_target = 0;
};

namespace {

cublasContext& mine(cublasHandle_t handle) {
  if (handle->major != STUB_MAJOR) std::abort();
  return *handle;
}

template <class Value>
cublasStatus_t copy(Value& to, const Value& from) {
  to = from;
  return CUBLAS_STATUS_SUCCESS;
}

}  // namespace

extern "C" {

// By this symbol the simulator's library knows a cuBLAS that takes host pointers.
int stub_cublas_major() { return STUB_MAJOR; }

cublasStatus_t cublasCreate_v2(cublasHandle_t* handle) {
  *handle = new cublasContext{{.major = STUB_MAJOR}};
  return CUBLAS_STATUS_SUCCESS;
}

// This and cublasSgemm call exported routines, which may be tgblas's.
cublasStatus_t cublasDestroy_v2(cublasHandle_t handle) {
  cublasSetStream_v2(handle, nullptr);
  delete &mine(handle);
  return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasGetVersion_v2(cublasHandle_t /*handle*/, int* version) {
  return copy(*version, STUB_MAJOR * 10000);
}
cublasStatus_t cublasSetStream_v2(cublasHandle_t handle, cudaStream_t stream) {
  return copy(mine(handle).stream, stream);
}
cublasStatus_t cublasGetStream_v2(cublasHandle_t handle, cudaStream_t* stream) {
  return copy(*stream, mine(handle).stream);
}
cublasStatus_t cublasSetWorkspace_v2(cublasHandle_t handle, void* workspace, size_t /*bytes*/) {
  return copy(mine(handle).workspace, workspace);
}
cublasStatus_t cublasGetPointerMode_v2(cublasHandle_t handle, cublasPointerMode_t* mode) {
  return copy(*mode, mine(handle).pointer_mode);
}
cublasStatus_t cublasSetMathMode(cublasHandle_t handle, cublasMath_t mode) {
  return copy(mine(handle).math_mode, mode);
}
cublasStatus_t cublasGetMathMode(cublasHandle_t handle, cublasMath_t* mode) {
  return copy(*mode, mine(handle).math_mode);
}
cublasStatus_t cublasGetSmCountTarget(cublasHandle_t handle, int* target) {
  return copy(*target, mine(handle).sm_count_target);
}

cublasStatus_t cublasSaxpy_v2(cublasHandle_t handle, int n, const float* alpha, const float* x, int incx,
                              float* y, int incy) {
  mine(handle);
  for (int i = 0; i < n; ++i) y[i * incy] += *alpha * x[i * incx];
  return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasGetProperty(libraryPropertyType /*type*/, int* value) {
  return copy(*value, STUB_MAJOR);
}

// It has no handle to record the call in, so it answers as tgblas never would.
cublasStatus_t cublasSetVector(int /*n*/, int /*bytes*/, const void* /*x*/, int /*incx*/, void* /*y*/,
                               int /*incy*/) {
  return CUBLAS_STATUS_LICENSE_ERROR;
}

cublasStatus_t cublasSgemv_v2(cublasHandle_t handle, cublasOperation_t trans, int m, int n,
                              const float* alpha, const float* a, int lda, const float* x, int incx,
                              const float* beta, float* y, int incy) {
  return copy(mine(handle).arguments, as_words(trans, m, n, alpha, a, lda, x, incx, beta, y, incy));
}

cublasStatus_t cublasSgemm_v2_64(cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb,
                                 int64_t m, int64_t n, int64_t k, const float* alpha, const float* a,
                                 int64_t lda, const float* b, int64_t ldb, const float* beta, float* c,
                                 int64_t ldc) {
  return copy(mine(handle).arguments, as_words(transa, transb, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc));
}

cublasStatus_t cublasGemmEx(cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb, int m,
                            int n, int k, const void* alpha, const void* a, cudaDataType a_type, int lda,
                            const void* b, cudaDataType b_type, int ldb, const void* beta, void* c,
                            cudaDataType c_type, int ldc, cublasComputeType_t compute_type,
                            cublasGemmAlgo_t algo) {
  if (a_type != b_type) return CUBLAS_STATUS_NOT_SUPPORTED;
  ++mine(handle).gemms;
  handle->arguments = as_words(transa, transb, m, n, k, alpha, a, a_type, lda, b, b_type, ldb, beta, c,
                               c_type, ldc, compute_type, algo);
  return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasSgemm_v2(cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb,
                              int m, int n, int k, const float* alpha, const float* a, int lda,
                              const float* b, int ldb, const float* beta, float* c, int ldc) {
  return cublasGemmEx(handle, transa, transb, m, n, k, alpha, a, CUDA_R_32F, lda, b, CUDA_R_32F, ldb, beta, c,
                      CUDA_R_32F, ldc, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT);
}

// Stands for the routines that tgblas does not export, and that cuBLAS builds on cuBLASLt.
cublasStatus_t stub_cublas_square(cublasLtHandle_t handle, float* number) {
  cublasLtMatmulDescOpaque_t desc{};
  cublasLtMatrixLayoutOpaque_t layout{};
  cublasLtMatmulDescInit(&desc, CUBLAS_COMPUTE_32F, CUDA_R_32F);
  cublasLtMatrixLayoutInit(&layout, CUDA_R_32F, 1, 1, 1);
  const float one = 1;
  const float zero = 0;
  return cublasLtMatmul(handle, &desc, &one, number, &layout, number, &layout, &zero, number, &layout, number,
                        &layout, nullptr, nullptr, 0, nullptr);
}

}  // extern "C"
