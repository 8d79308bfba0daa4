// The GEMM routines. Each only describes its call and submits it.
#include "shim/submit.hpp"

namespace tgblas::shim {
namespace {

template <class Element>
constexpr GemmTypes types_of{};
template <>
constexpr GemmTypes types_of<__half>{CUDA_R_16F, CUDA_R_16F, CUDA_R_16F, CUBLAS_COMPUTE_16F};
template <>
constexpr GemmTypes types_of<float>{CUDA_R_32F, CUDA_R_32F, CUDA_R_32F, CUBLAS_COMPUTE_32F};
template <>
constexpr GemmTypes types_of<double>{CUDA_R_64F, CUDA_R_64F, CUDA_R_64F, CUBLAS_COMPUTE_64F};

}  // namespace

extern "C" cublasStatus_t cublasGemmEx(cublasHandle_t handle, cublasOperation_t transa,
                                       cublasOperation_t transb, int m, int n, int k, const void* alpha,
                                       const void* a, cudaDataType a_type, int lda, const void* b,
                                       cudaDataType b_type, int ldb, const void* beta, void* c,
                                       cudaDataType c_type, int ldc, cublasComputeType_t compute_type,
                                       cublasGemmAlgo_t algo) {
  const GemmCall call{.transa = transa,
                      .transb = transb,
                      .m = m,
                      .n = n,
                      .k = k,
                      .alpha = alpha,
                      .a = a,
                      .lda = lda,
                      .b = b,
                      .ldb = ldb,
                      .beta = beta,
                      .c = c,
                      .ldc = ldc,
                      .types = {a_type, b_type, c_type, compute_type},
                      .algo = algo};
  return submit(Routine::cublasGemmEx, handle, call, transa, transb, m, n, k, alpha, a, a_type, lda, b,
                b_type, ldb, beta, c, c_type, ldc, compute_type, algo);
}

// The typed routines differ only in their element. A macro, because a template cannot have a C name.
// NOLINTBEGIN(bugprone-macro-parentheses): a type takes none
#define TGBLAS_TYPED_GEMM(name, Element)                                                                    \
  extern "C" cublasStatus_t name(cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb, \
                                 int m, int n, int k, const Element* alpha, const Element* a, int lda,      \
                                 const Element* b, int ldb, const Element* beta, Element* c, int ldc) {     \
    const GemmCall call{.transa = transa,                                                                   \
                        .transb = transb,                                                                   \
                        .m = m,                                                                             \
                        .n = n,                                                                             \
                        .k = k,                                                                             \
                        .alpha = alpha,                                                                     \
                        .a = a,                                                                             \
                        .lda = lda,                                                                         \
                        .b = b,                                                                             \
                        .ldb = ldb,                                                                         \
                        .beta = beta,                                                                       \
                        .c = c,                                                                             \
                        .ldc = ldc,                                                                         \
                        .types = types_of<Element>};                                                        \
    return submit(Routine::name, handle, call, transa, transb, m, n, k, alpha, a, lda, b, ldb, beta, c,     \
                  ldc);                                                                                     \
  }
// NOLINTEND(bugprone-macro-parentheses)

TGBLAS_TYPED_GEMM(cublasHgemm, __half)
TGBLAS_TYPED_GEMM(cublasSgemm_v2, float)
TGBLAS_TYPED_GEMM(cublasDgemm_v2, double)

}  // namespace tgblas::shim
