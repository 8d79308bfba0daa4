#include "library/blas.hpp"

#include <stdexcept>
#include <utility>

#include "judge/encoding.hpp"
#include "support/text.hpp"

// The library's function of this name, with the type that NVIDIA's header gives it.
#define ROUTINE(name) library_.function<decltype(name)>(#name)

namespace tgblas::validation {
namespace {

constexpr std::size_t workspace_bytes = std::size_t{32} << 20;

// The header overloads cublasGemmEx for C++, so decltype cannot name it.
using GemmEx = cublasStatus_t(cublasHandle_t, cublasOperation_t, cublasOperation_t, int, int, int,
                              const void*, const void*, cudaDataType, int, const void*, cudaDataType, int,
                              const void*, void*, cudaDataType, int, cublasComputeType_t, cublasGemmAlgo_t);

// cublasHgemm, cublasSgemm and cublasDgemm differ only in what their pointers point to.
using TypedGemm = cublasStatus_t(cublasHandle_t, cublasOperation_t, cublasOperation_t, int, int, int,
                                 const void*, const void*, int, const void*, int, const void*, void*, int);

const char* typed_routine(Element element) {
  return element == Element::f16   ? "cublasHgemm"
         : element == Element::f32 ? "cublasSgemm_v2"
                                   : "cublasDgemm_v2";
}

cublasOperation_t operation(char op) {
  return op == 'N' ? CUBLAS_OP_N : op == 'T' ? CUBLAS_OP_T : CUBLAS_OP_C;
}

cudaDataType data_type(Element element) {
  switch (element) {
    case Element::f16:
      return CUDA_R_16F;
    case Element::bf16:
      return CUDA_R_16BF;
    case Element::f32:
      return CUDA_R_32F;
    case Element::f64:
      return CUDA_R_64F;
    case Element::i8:
      return CUDA_R_8I;
    default:
      return CUDA_R_32I;
  }
}

cublasComputeType_t compute_type(const Case& gemm) {
  switch (gemm.types.compute) {
    case Compute::f16:
      return gemm.pedantic ? CUBLAS_COMPUTE_16F_PEDANTIC : CUBLAS_COMPUTE_16F;
    case Compute::tf32:
      return CUBLAS_COMPUTE_32F_FAST_TF32;
    case Compute::f32:
      return gemm.pedantic ? CUBLAS_COMPUTE_32F_PEDANTIC : CUBLAS_COMPUTE_32F;
    case Compute::f32_emulated:
      return static_cast<cublasComputeType_t>(78);  // CUBLAS_COMPUTE_32F_EMULATED_16BFX9, new in CUDA 12.9
    case Compute::f64:
      return gemm.pedantic ? CUBLAS_COMPUTE_64F_PEDANTIC : CUBLAS_COMPUTE_64F;
    default:
      return gemm.pedantic ? CUBLAS_COMPUTE_32I_PEDANTIC : CUBLAS_COMPUTE_32I;
  }
}

// A typed routine has no compute type, and takes the same choice from the handle.
cublasMath_t math_mode(const Case& gemm) {
  if (gemm.routine != Routine::typed) return CUBLAS_DEFAULT_MATH;
  if (gemm.pedantic) return CUBLAS_PEDANTIC_MATH;
  return gemm.types.compute == Compute::tf32 ? CUBLAS_TF32_TENSOR_OP_MATH : CUBLAS_DEFAULT_MATH;
}

}  // namespace

Blas::Blas(SharedObject library, Machine& machine)
    : library_(std::move(library)),
      workspace_(machine.allocate(workspace_bytes)),
      destroy_(ROUTINE(cublasDestroy_v2)) {
  require(ROUTINE(cublasCreate_v2)(&handle_), "cublasCreate");
  // In this order, because setting the stream resets the workspace.
  require(ROUTINE(cublasSetStream_v2)(handle_, static_cast<cudaStream_t>(machine.stream())),
          "cublasSetStream");
  require(ROUTINE(cublasSetWorkspace_v2)(handle_, workspace_.get(), workspace_bytes), "cublasSetWorkspace");
}

Blas::~Blas() { destroy_(handle_); }

void Blas::require(cublasStatus_t status, const char* routine) const {
  if (status == CUBLAS_STATUS_SUCCESS) return;
  throw std::runtime_error(concat(routine, " of ", library_.path(), " returned ", name_of(status)));
}

std::string Blas::version() const {
  int version = 0;
  require(ROUTINE(cublasGetVersion_v2)(handle_, &version), "cublasGetVersion");
  return concat(version / 10000, '.', version / 100 % 100, '.', version % 100);
}

std::string Blas::name_of(cublasStatus_t status) const { return ROUTINE(cublasGetStatusName)(status); }

cublasStatus_t Blas::gemm(const Case& gemm, Pointers pointers) const {
  const cublasPointerMode_t mode =
      gemm.device_scalars ? CUBLAS_POINTER_MODE_DEVICE : CUBLAS_POINTER_MODE_HOST;
  require(ROUTINE(cublasSetPointerMode_v2)(handle_, mode), "cublasSetPointerMode");
  require(ROUTINE(cublasSetMathMode)(handle_, math_mode(gemm)), "cublasSetMathMode");

  // CUDA runs on little-endian hosts only, where a narrow value comes first in its 64 bits.
  const Bits host_alpha = encode(gemm.types.sum, gemm.alpha);
  const Bits host_beta = encode(gemm.types.sum, gemm.beta);
  const void* alpha = gemm.device_scalars ? pointers.alpha : &host_alpha;
  const void* beta = gemm.device_scalars ? pointers.beta : &host_beta;

  const auto m = static_cast<int>(gemm.m());
  const auto n = static_cast<int>(gemm.n());
  const auto k = static_cast<int>(gemm.k());
  const auto lda = static_cast<int>(gemm.a.ld);
  const auto ldb = static_cast<int>(gemm.b.ld);
  const auto ldc = static_cast<int>(gemm.c.ld);
  if (gemm.routine == Routine::typed) {
    return library_.function<TypedGemm>(typed_routine(gemm.types.input))(
        handle_, operation(gemm.a.op), operation(gemm.b.op), m, n, k, alpha, pointers.a, lda, pointers.b, ldb,
        beta, pointers.c, ldc);
  }
  const cudaDataType input = data_type(gemm.types.input);
  return library_.function<GemmEx>("cublasGemmEx")(handle_, operation(gemm.a.op), operation(gemm.b.op), m, n,
                                                   k, alpha, pointers.a, input, lda, pointers.b, input, ldb,
                                                   beta, pointers.c, data_type(gemm.types.output), ldc,
                                                   compute_type(gemm), CUBLAS_GEMM_DEFAULT);
}

}  // namespace tgblas::validation
