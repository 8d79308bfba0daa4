// An ordinary cuBLAS program: it multiplies two matrices of halves and checks the answer.
// It includes nothing of tgblas, and only asks at the end whether tgblas was there.
//
// It then doubles the product with cublasSaxpy, which tgblas leaves to cuBLAS. Compile it with
// -DGEMM_ONLY to drop that call, and it links against tgblas alone.
#include <cublas_v2.h>
#include <cuda_runtime_api.h>
#include <dlfcn.h>

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <string>
#include <vector>

namespace {

constexpr int m = 384;
constexpr int n = 256;
constexpr int k = 200;

void require(bool succeeded, const char* what) {
  if (succeeded) return;
  std::fprintf(stderr, "%s failed\n", what);
  std::exit(EXIT_FAILURE);
}

// Small integers, so that every correct GEMM gives the same bits.
int a_at(int row, int inner) { return (row + 3 * inner) % 7 - 2; }
int b_at(int inner, int column) { return (2 * inner + column) % 5 - 1; }

void* allocate(std::size_t bytes) {
  void* memory = nullptr;
  const cudaError_t error = cudaMalloc(&memory, bytes);
  if (error != cudaSuccess) std::fprintf(stderr, "%s\n", cudaGetErrorString(error));
  require(error == cudaSuccess, "cudaMalloc");
  return memory;
}

void* upload(int rows, int columns, int (*element)(int, int)) {
  std::vector<__half> matrix(rows * columns);
  for (int i = 0; i < rows * columns; ++i) matrix[i] = static_cast<float>(element(i % rows, i / rows));
  const std::size_t bytes = matrix.size() * sizeof(__half);
  void* memory = allocate(bytes);
  require(cudaMemcpy(memory, matrix.data(), bytes, cudaMemcpyHostToDevice) == cudaSuccess, "cudaMemcpy");
  return memory;
}

void check_is_product(const char* routine, const float* on_device, int scale) {
  std::vector<float> c(m * n);
  require(cudaMemcpy(c.data(), on_device, c.size() * sizeof(float), cudaMemcpyDeviceToHost) == cudaSuccess,
          "cudaMemcpy");
  for (int i = 0; i < m * n; ++i) {
    int sum = 0;
    for (int inner = 0; inner < k; ++inner) sum += a_at(i % m, inner) * b_at(inner, i / m);
    require(c[i] == static_cast<float>(scale * sum), "the check of the results");
  }
  std::printf("%s: right results\n", routine);
}

bool cublas_is_loaded() {
  std::ifstream mappings("/proc/self/maps");
  for (std::string line; std::getline(mappings, line);) {
    if (line.find("/libcublas") != std::string::npos) return true;
  }
  return false;
}

void say_who_served() {
  auto* const served = reinterpret_cast<std::uint64_t (*)()>(dlsym(RTLD_DEFAULT, "tgblas_calls_served"));
  auto* const kernel = reinterpret_cast<const char* (*)()>(dlsym(RTLD_DEFAULT, "tgblas_last_kernel"));
  if (served != nullptr && served() > 0) {
    std::printf("served by: tgblas, kernel %s\n", kernel());
  } else {
    std::printf("served by: cuBLAS\n");
  }
  std::printf("libcublas in the process: %s\n", cublas_is_loaded() ? "yes" : "no");
}

}  // namespace

int main() {
  const void* a = upload(m, k, a_at);
  const void* b = upload(k, n, b_at);
  auto* const c = static_cast<float*>(allocate(sizeof(float) * m * n));

  cublasHandle_t handle = nullptr;
  require(cublasCreate(&handle) == CUBLAS_STATUS_SUCCESS, "cublasCreate");
  const float alpha = 1;
  const float beta = 0;
  require(
      cublasGemmEx(handle, CUBLAS_OP_N, CUBLAS_OP_N, m, n, k, &alpha, a, CUDA_R_16F, m, b, CUDA_R_16F, k,
                   &beta, c, CUDA_R_32F, m, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT) == CUBLAS_STATUS_SUCCESS,
      "cublasGemmEx");
  check_is_product("cublasGemmEx", c, 1);

#ifndef GEMM_ONLY
  auto* const doubled = static_cast<float*>(allocate(sizeof(float) * m * n));
  require(cudaMemset(doubled, 0, sizeof(float) * m * n) == cudaSuccess, "cudaMemset");
  const float two = 2;
  require(cublasSaxpy(handle, m * n, &two, c, 1, doubled, 1) == CUBLAS_STATUS_SUCCESS, "cublasSaxpy");
  check_is_product("cublasSaxpy", doubled, 2);
#endif

  require(cublasDestroy(handle) == CUBLAS_STATUS_SUCCESS, "cublasDestroy");
  say_who_served();
}
