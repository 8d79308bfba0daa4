// What the tests of the ABI share. On the simulator, device memory is host memory.
#pragma once

#include <cublas_v2.h>

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

namespace tgblas::test {

// Elements of a cuBLAS type, read and written as doubles. Nothing follows the last, for ASan's sake.
class Buffer {
 public:
  Buffer(cudaDataType type, int count, double value, int offset_bytes = 0);

  [[nodiscard]] cudaDataType type() const { return type_; }
  [[nodiscard]] int size() const { return count_; }
  [[nodiscard]] void* data() { return bytes_.data() + offset_bytes_; }
  [[nodiscard]] double get(int index) const;
  void set(int index, double value);

  bool operator==(const Buffer&) const = default;

 private:
  cudaDataType type_;
  int count_;
  int offset_bytes_;
  std::vector<std::byte> bytes_;
};

int bytes_of(cudaDataType type);
cudaDataType scalar_type_of(cublasComputeType_t compute);

class ScopedHandle {
 public:
  explicit ScopedHandle(cublasStatus_t (*create)(cublasHandle_t*) = cublasCreate);
  ScopedHandle(const ScopedHandle&) = delete;
  ScopedHandle& operator=(const ScopedHandle&) = delete;
  ~ScopedHandle() { cublasDestroy(handle_); }

  operator cublasHandle_t() const { return handle_; }

 private:
  cublasHandle_t handle_ = nullptr;
};

class ScopedSetting {
 public:
  ScopedSetting(const char* name, const char* value);
  ScopedSetting(const ScopedSetting&) = delete;
  ScopedSetting& operator=(const ScopedSetting&) = delete;
  ~ScopedSetting();

 private:
  const char* name_;
};

// A 16 x 16 x 16 product of ones, over a C of sevens.
struct SmallGemm {
  static constexpr int side = 16;

  explicit SmallGemm(cudaDataType input = CUDA_R_16F, cudaDataType output = CUDA_R_32F,
                     cublasComputeType_t compute_type = CUBLAS_COMPUTE_32F);
  cublasStatus_t run(cublasHandle_t handle);

  cublasComputeType_t compute;
  Buffer alpha, beta, a, b, c;
  int m = side;
};

std::string stderr_of(const std::function<void()>& action);

}  // namespace tgblas::test
