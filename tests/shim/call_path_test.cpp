// From the ABI to the launch, a call allocates nothing and takes no lock once tgblas has warmed up.
// The driver is a stub that accepts every launch, so the matrices need not exist.
#include <cublasLt.h>
#include <cublas_v2.h>
#include <dlfcn.h>
#include <pthread.h>

#include <array>
#include <catch2/catch_test_macros.hpp>
#include <cstddef>
#include <random>

#include "count_allocations.hpp"
#include "tgblas/tgblas.h"

namespace {
thread_local int locks = 0;
}

extern "C" int pthread_mutex_lock(pthread_mutex_t* mutex) noexcept {
  static auto* const next = reinterpret_cast<int (*)(pthread_mutex_t*)>(dlsym(RTLD_NEXT, __func__));
  ++locks;
  return next(mutex);
}

namespace tgblas::test {
namespace {

alignas(256) std::array<std::byte, 256> memory;
constexpr float one = 1;

// As PyTorch's linear layer, but with the descriptors on the stack.
cublasStatus_t multiply_with_bias(cublasHandle_t handle, cudaDataType type, int m, int n, int k) {
  void* const matrix = memory.data();
  cublasLtMatmulDescOpaque_t desc{};
  cublasLtMatrixLayoutOpaque_t a{}, b{}, d{};
  cublasLtMatmulPreferenceOpaque_t preference{};
  cublasLtMatmulDescInit(&desc, CUBLAS_COMPUTE_32F, CUDA_R_32F);
  const auto epilogue = CUBLASLT_EPILOGUE_BIAS;
  cublasLtMatmulDescSetAttribute(&desc, CUBLASLT_MATMUL_DESC_EPILOGUE, &epilogue, sizeof epilogue);
  cublasLtMatmulDescSetAttribute(&desc, CUBLASLT_MATMUL_DESC_BIAS_POINTER, &matrix, sizeof matrix);
  cublasLtMatrixLayoutInit(&a, type, m, k, m);
  cublasLtMatrixLayoutInit(&b, type, k, n, k);
  cublasLtMatrixLayoutInit(&d, type, m, n, m);
  cublasLtMatmulPreferenceInit(&preference);
  auto* const lt = reinterpret_cast<cublasLtHandle_t>(handle);
  cublasLtMatmulHeuristicResult_t found{};
  int count = 0;
  const cublasStatus_t status =
      cublasLtMatmulAlgoGetHeuristic(lt, &desc, &a, &b, &d, &d, &preference, 1, &found, &count);
  if (status != CUBLAS_STATUS_SUCCESS) return status;
  return cublasLtMatmul(lt, &desc, &one, matrix, &a, matrix, &b, &one, matrix, &d, matrix, &d, &found.algo,
                        nullptr, 0, reinterpret_cast<cudaStream_t>(matrix));
}

// Returns how many failed.
int make_calls(cublasHandle_t handle, unsigned seed) {
  std::minstd_rand random(seed);
  const auto side = [&] { return static_cast<int>(random() % (1U << random() % 14) + 1); };
  void* const matrix = memory.data();
  auto* const array = reinterpret_cast<void**>(memory.data());
  int failures = 0;
  const auto note = [&](cublasStatus_t status) { failures += status == CUBLAS_STATUS_SUCCESS ? 0 : 1; };
  for (std::size_t round = 0; round < 2000; ++round) {
    // As PyTorch does before every call.
    note(cublasSetStream(handle, reinterpret_cast<cudaStream_t>(&memory[round % 2])));
    note(cublasSetWorkspace(handle, matrix, round % 3 == 0 ? 32 << 20 : 0));
    note(cublasSetMathMode(handle, CUBLAS_DEFAULT_MATH));

    const int m = side();
    const int n = side();
    const int k = side() * (round % 5 == 0 ? 8 : 1);
    const cudaDataType type = random() % 2 == 0 ? CUDA_R_16F : CUDA_R_32F;
    note(cublasGemmEx(handle, CUBLAS_OP_N, CUBLAS_OP_N, m, n, k, &one, matrix, type, m, matrix, type, k, &one,
                      matrix, type, m, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT));
    note(cublasGemmStridedBatchedEx(handle, CUBLAS_OP_T, CUBLAS_OP_N, m, n, k, &one, matrix, type, k,
                                    1LL * m * k, matrix, type, k, 0, &one, matrix, type, m, 1LL * m * n, 7,
                                    CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT));
    note(cublasGemmBatchedEx(handle, CUBLAS_OP_N, CUBLAS_OP_T, m, n, k, &one, array, type, m, array, type, n,
                             &one, array, type, m, 7, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT));
    note(multiply_with_bias(handle, type, m, n, k));
  }
  return failures;
}

// Each stream of each context gets the largest block at once, so that none has to grow.
void warm_up(cublasHandle_t handle) {
  REQUIRE(tgblas_set("TGBLAS_KERNEL", "hopper_128x256x64") == 0);
  for (std::size_t call = 0; call < 4; ++call) {
    constexpr int side = 4999;
    cublasSetStream(handle, reinterpret_cast<cudaStream_t>(&memory[call / 2]));
    REQUIRE(cublasGemmEx(handle, CUBLAS_OP_N, CUBLAS_OP_N, side, side, side, &one, memory.data(), CUDA_R_16F,
                         side, memory.data(), CUDA_R_16F, side, &one, memory.data(), CUDA_R_16F, side,
                         CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT) == CUBLAS_STATUS_SUCCESS);
  }
  REQUIRE(tgblas_set("TGBLAS_KERNEL", "") == 0);
  REQUIRE(make_calls(handle, 1) == 0);
}

void check_call_path(bool is_cublas_handle) {
  cublasHandle_t handle = nullptr;
  REQUIRE(cublasCreate(&handle) == CUBLAS_STATUS_SUCCESS);
  int version = 0;
  cublasGetVersion(handle, &version);
  REQUIRE((version == 130000 && dlopen(STUB_13, RTLD_LAZY | RTLD_NOLOAD) != nullptr) == is_cublas_handle);

  locks = 0;
  warm_up(handle);
  CHECK(locks > 0);  // so the count works
  CHECK(tgblas_scratch_bytes() > 0);

  int failures = 0;
  int locks_taken = 0;
  CHECK(count_allocations([&] {
          locks = 0;
          failures = make_calls(handle, 2);  // shapes that were not seen before
          locks_taken = locks;
        }) == 0);
  CHECK(locks_taken == 0);
  CHECK(failures == 0);
  CHECK(tgblas_calls_forwarded() == 0);
  cublasDestroy(handle);
}

TEST_CASE("a call neither allocates nor locks, on our own handle or on cuBLAS's") {
  check_call_path(false);
  REQUIRE(dlopen(STUB_13, RTLD_LAZY) != nullptr);
  check_call_path(true);
}

}  // namespace
}  // namespace tgblas::test
