// What the tests of the ABI share. On the simulator, device memory is host memory.
#pragma once

#include <cublas_v2.h>

#include <complex>
#include <cstddef>
#include <functional>
#include <string>
#include <vector>

namespace tgblas::test {

using Value = std::complex<double>;

// Elements of a cuBLAS type. A real one drops imaginary parts. Nothing follows the last, for ASan's sake.
class Buffer {
 public:
  Buffer(cudaDataType type, int count, Value value, int offset_bytes = 0);

  [[nodiscard]] cudaDataType type() const { return type_; }
  [[nodiscard]] int size() const { return count_; }
  [[nodiscard]] void* data() { return bytes_.data() + offset_bytes_; }
  [[nodiscard]] double get(int index) const { return get_both_parts(index).real(); }
  [[nodiscard]] Value get_both_parts(int index) const;
  void set(int index, Value value);

  bool operator==(const Buffer&) const = default;

 private:
  cudaDataType type_;
  int count_;
  int offset_bytes_;
  std::vector<std::byte> bytes_;
};

int bytes_of(cudaDataType type);
bool is_complex(cudaDataType type);
cudaDataType scalar_type_of(cublasComputeType_t compute, cudaDataType output);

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
  bool strided = false;  // as a batch of one
};

std::string stderr_of(const std::function<void()>& action);

}  // namespace tgblas::test
