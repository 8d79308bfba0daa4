// A cuBLAS program on host pointers. Each argument names a step, which prints what it saw.
#include <cublas_v2.h>
#include <dlfcn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <string_view>
#include <thread>
#include <vector>

namespace {

struct Handle {
  cublasHandle_t raw = nullptr;

  cublasHandle_t get() {
    if (raw != nullptr) return raw;
    if (const cublasStatus_t status = cublasCreate(&raw)) {
      std::printf("cublasCreate: status %d\n", status);
      std::exit(EXIT_SUCCESS);
    }
    return raw;
  }

  Handle() = default;
  Handle(const Handle&) = delete;
  Handle& operator=(const Handle&) = delete;
  ~Handle() {
    if (raw != nullptr && cublasDestroy(raw) != CUBLAS_STATUS_SUCCESS) std::abort();
  }
};

Handle static_handle;
thread_local Handle thread_handle;

// Leaves 16 in C[0], or 7 if nothing is computed.
void gemm(cublasHandle_t handle) {
  const std::vector<float> a(256, 1);
  const std::vector<float> b(256, 1);
  std::vector<float> c(256, 7);
  const float alpha = 1;
  const float beta = 0;
  const cublasStatus_t status = cublasGemmEx(
      handle, CUBLAS_OP_N, CUBLAS_OP_N, 16, 16, 16, &alpha, a.data(), CUDA_R_32F, 16, b.data(), CUDA_R_32F,
      16, &beta, c.data(), CUDA_R_32F, 16, CUBLAS_COMPUTE_32F_FAST_TF32, CUBLAS_GEMM_DEFAULT);
  std::printf("gemm: status %d, %g\n", status, c[0]);
}

#ifndef GEMM_ONLY
void saxpy() {
  const float two = 2;
  float sum = 1;
  const cublasStatus_t status = cublasSaxpy(static_handle.get(), 1, &two, &two, 1, &sum, 1);
  std::printf("saxpy: status %d, %g\n", status, sum);
}
#endif

void counts() {
  for (const char* name : {"tgblas_calls_served", "tgblas_calls_forwarded"}) {
    auto* const count = reinterpret_cast<std::uint64_t (*)()>(dlsym(RTLD_DEFAULT, name));
    if (count != nullptr) std::printf("%s: %d\n", name, static_cast<int>(count()));
  }
}

// The child takes the remaining steps, and then the parent does.
void fork_and_wait() {
  std::fflush(stdout);
  int status = 0;
  if (fork() != 0 && (wait(&status) < 0 || status != 0)) std::abort();
}

// Registered before tgblas has any state, so it runs after whatever tgblas would destroy.
void gemm_at_exit() {
  std::atexit([] { gemm(static_handle.get()); });
}

}  // namespace

int main(int count, char** arguments) {
  const std::map<std::string_view, void (*)()> steps{
      {"gemm", [] { gemm(static_handle.get()); }},
      {"gemm-in-thread", [] { std::thread([] { gemm(thread_handle.get()); }).join(); }},
      {"gemm-at-exit", gemm_at_exit},
      {"counts", counts},
      {"fork", fork_and_wait},
#ifndef GEMM_ONLY
      {"saxpy", saxpy},
#endif
  };
  for (int index = 1; index < count; ++index) steps.at(arguments[index])();
}
