// A cuBLAS program whose matrices are on the host. Relinked against the simulator, it runs without a GPU.
#include <cublas_v2.h>

#include <array>
#include <cstdio>
#include <cstdlib>

int main() {
  // Column by column: A is 2 x 3, and B is 3 x 2.
  const std::array<float, 6> a{1, 4, 2, 5, 3, 6};
  const std::array<float, 6> b{7, 9, 11, 8, 10, 12};
  std::array<float, 4> c{};
  const float alpha = 1;
  const float beta = 0;

  cublasHandle_t handle = nullptr;
  if (cublasCreate(&handle) != CUBLAS_STATUS_SUCCESS) return EXIT_FAILURE;
  const cublasStatus_t status = cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, 2, 2, 3, &alpha, a.data(), 2,
                                            b.data(), 3, &beta, c.data(), 2);
  cublasDestroy(handle);

  const bool is_right = status == CUBLAS_STATUS_SUCCESS && c == std::array<float, 4>{58, 139, 64, 154};
  std::puts(is_right ? "cublasSgemm: right results" : "cublasSgemm failed");
  return is_right ? EXIT_SUCCESS : EXIT_FAILURE;
}
