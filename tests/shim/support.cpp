#include "support.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <cstdint>
#include <cstring>
#include <stdexcept>

#include "core/float16.hpp"
#include "tgblas/tgblas.h"

namespace tgblas::test {
namespace {

template <class T>
T load(const std::byte* from) {
  T value{};
  std::memcpy(&value, from, sizeof value);
  return value;
}

template <class T>
void store(std::byte* to, T value) {
  std::memcpy(to, &value, sizeof value);
}

double load_real(cudaDataType type, const std::byte* element) {
  switch (type) {
    case CUDA_R_8I:
      return load<std::int8_t>(element);
    case CUDA_R_16F:
      return to_float(load<Half>(element));
    case CUDA_R_16BF:
      return to_float(load<BFloat16>(element));
    case CUDA_R_32F:
      return load<float>(element);
    case CUDA_R_32I:
      return load<std::int32_t>(element);
    default:
      return load<double>(element);
  }
}

void store_real(cudaDataType type, std::byte* element, double value) {
  switch (type) {
    case CUDA_R_8I:
      return store(element, static_cast<std::int8_t>(value));
    case CUDA_R_16F:
      return store(element, to_half(static_cast<float>(value)));
    case CUDA_R_16BF:
      return store(element, to_bfloat16(static_cast<float>(value)));
    case CUDA_R_32F:
      return store(element, static_cast<float>(value));
    case CUDA_R_32I:
      return store(element, static_cast<std::int32_t>(value));
    default:
      return store(element, value);
  }
}

cudaDataType part_of(cudaDataType type) {
  if (type == CUDA_C_8I) return CUDA_R_8I;
  if (type == CUDA_C_32F) return CUDA_R_32F;
  return type == CUDA_C_64F ? CUDA_R_64F : type;
}

}  // namespace

bool is_complex(cudaDataType type) { return part_of(type) != type; }

int bytes_of(cudaDataType type) {
  if (is_complex(type)) return 2 * bytes_of(part_of(type));
  switch (type) {
    case CUDA_R_8I:
      return 1;
    case CUDA_R_16F:
    case CUDA_R_16BF:
      return 2;
    case CUDA_R_32F:
    case CUDA_R_32I:
      return 4;
    case CUDA_R_64F:
      return 8;
    default:
      return 16;  // room for any other type, which is handled as a double
  }
}

cudaDataType scalar_type_of(cublasComputeType_t compute, cudaDataType output) {
  constexpr int compute_64f_emulated = 79;
  if (compute == CUBLAS_COMPUTE_16F || compute == CUBLAS_COMPUTE_16F_PEDANTIC) return CUDA_R_16F;
  if (compute == CUBLAS_COMPUTE_32I || compute == CUBLAS_COMPUTE_32I_PEDANTIC) return CUDA_R_32I;
  const bool is_double = compute == CUBLAS_COMPUTE_64F || compute == CUBLAS_COMPUTE_64F_PEDANTIC ||
                         compute == compute_64f_emulated;
  if (is_complex(output)) return is_double ? CUDA_C_64F : CUDA_C_32F;
  return is_double ? CUDA_R_64F : CUDA_R_32F;
}

Buffer::Buffer(cudaDataType type, int count, Value value, int offset_bytes)
    : type_(type), count_(count), offset_bytes_(offset_bytes), bytes_(offset_bytes + count * bytes_of(type)) {
  for (int index = 0; index < count; ++index) set(index, value);
}

Value Buffer::get_both_parts(int index) const {
  const std::byte* const element = &bytes_.at(offset_bytes_ + index * bytes_of(type_));
  const cudaDataType part = part_of(type_);
  return {load_real(part, element), is_complex(type_) ? load_real(part, element + bytes_of(part)) : 0};
}

void Buffer::set(int index, Value value) {
  std::byte* const element = &bytes_.at(offset_bytes_ + index * bytes_of(type_));
  const cudaDataType part = part_of(type_);
  store_real(part, element, value.real());
  if (is_complex(type_)) store_real(part, element + bytes_of(part), value.imag());
}

ScopedHandle::ScopedHandle(cublasStatus_t (*create)(cublasHandle_t*)) {
  if (create(&handle_) != CUBLAS_STATUS_SUCCESS) throw std::runtime_error("cublasCreate failed");
}

ScopedSetting::ScopedSetting(const char* name, const char* value) : name_(name) {
  if (tgblas_set(name, value) != 0) throw std::runtime_error("tgblas_set failed");
}

ScopedSetting::~ScopedSetting() { tgblas_set(name_, nullptr); }

SmallGemm::SmallGemm(cudaDataType input, cudaDataType output, cublasComputeType_t compute_type)
    : compute(compute_type),
      alpha(scalar_type_of(compute, output), 1, 1),
      beta(alpha.type(), 1, 0),
      a(input, side * side, 1),
      b(a),
      c(output, side * side, 7) {}

cublasStatus_t SmallGemm::run(cublasHandle_t handle) {
  if (strided) {
    return cublasGemmStridedBatchedEx(handle, CUBLAS_OP_N, CUBLAS_OP_N, m, side, side, alpha.data(), a.data(),
                                      a.type(), side, 0, b.data(), b.type(), side, 0, beta.data(), c.data(),
                                      c.type(), side, 0, 1, compute, CUBLAS_GEMM_DEFAULT);
  }
  return cublasGemmEx(handle, CUBLAS_OP_N, CUBLAS_OP_N, m, side, side, alpha.data(), a.data(), a.type(), side,
                      b.data(), b.type(), side, beta.data(), c.data(), c.type(), side, compute,
                      CUBLAS_GEMM_DEFAULT);
}

std::string stderr_of(const std::function<void()>& action) {
  const int original = dup(STDERR_FILENO);
  const int capture = memfd_create("stderr", 0);
  dup2(capture, STDERR_FILENO);
  action();
  dup2(original, STDERR_FILENO);
  close(original);

  std::string text(lseek(capture, 0, SEEK_END), '\0');
  text.resize(pread(capture, text.data(), text.size(), 0));
  close(capture);
  return text;
}

}  // namespace tgblas::test
