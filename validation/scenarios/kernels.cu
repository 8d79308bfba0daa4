#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include "scenarios/kernels.hpp"

namespace tgblas::validation::scenarios {
namespace {

constexpr int blocks = 128;
constexpr int threads = 256;

__device__ std::size_t first_index() { return std::size_t{blockIdx.x} * blockDim.x + threadIdx.x; }
__device__ std::size_t index_step() { return std::size_t{gridDim.x} * blockDim.x; }
__device__ std::size_t size_of(Dense matrix) {
  return static_cast<std::size_t>(matrix.rows) * matrix.columns;
}

__device__ std::uint64_t nanoseconds() {
  std::uint64_t now = 0;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now)::"memory");
  return now;
}

__device__ void store(Dense matrix, std::size_t index, float value) {
  if (matrix.type == CUDA_R_16F) static_cast<__half*>(matrix.data)[index] = __float2half(value);
  if (matrix.type == CUDA_R_16BF) static_cast<__nv_bfloat16*>(matrix.data)[index] = __float2bfloat16(value);
  if (matrix.type == CUDA_R_32F) static_cast<float*>(matrix.data)[index] = value;
}

__device__ float load(Dense matrix, std::size_t index) {
  if (matrix.type == CUDA_R_16F) return __half2float(static_cast<__half*>(matrix.data)[index]);
  if (matrix.type == CUDA_R_16BF) return __bfloat162float(static_cast<__nv_bfloat16*>(matrix.data)[index]);
  return static_cast<float*>(matrix.data)[index];
}

__global__ void validation_fill_operands(Dense a, Dense b, int seed) {
  for (std::size_t i = first_index(); i < size_of(a); i += index_step()) {
    store(a, i, value_at(i % a.rows % row_period, i / a.rows, seed));
  }
  for (std::size_t i = first_index(); i < size_of(b); i += index_step()) {
    store(b, i, value_at(row_period + i / b.rows % column_period, i % b.rows, seed));
  }
}

__global__ void validation_count_wrong(Dense c, Reference reference, unsigned* count) {
  for (std::size_t i = first_index(); i < size_of(c); i += index_step()) {
    const float sum = reference.sums[i % c.rows % row_period][i / c.rows % column_period];
    const bool close = fabsf(load(c, i) - sum) <= reference.relative_tolerance * sum;  // false for NaN
    if (!close) atomicAdd(count, 1U);
  }
}

__global__ void validation_count_different(const std::uint16_t* one, const std::uint16_t* other,
                                           std::size_t size, unsigned* count) {
  for (std::size_t i = first_index(); i < size; i += index_step()) {
    if (one[i] != other[i]) atomicAdd(count, 1U);
  }
}

__global__ void validation_late_copy(uint4* to, const uint4* from, std::size_t size) {
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.launch_dependents;" ::: "memory");
#endif
  constexpr std::uint64_t delay = 5'000'000;
  const std::uint64_t start = nanoseconds();
  while (nanoseconds() - start < delay) {
  }
  for (std::size_t i = first_index(); i < size; i += index_step()) to[i] = from[i];
}

__global__ void validation_hold(HoldSignals* signals, std::uint64_t most_nanoseconds) {
  signals->started[blockIdx.x] = 1;
  __threadfence_system();
  const std::uint64_t start = nanoseconds();
  while (signals->release == 0 && nanoseconds() - start < most_nanoseconds) {
    __nanosleep(500000);  // Reading host memory without a pause slows every kernel on the GPU.
  }
}

}  // namespace

cudaError_t launch_fill_operands(Dense a, Dense b, int seed, cudaStream_t stream) {
  validation_fill_operands<<<blocks, threads, 0, stream>>>(a, b, seed);
  return cudaGetLastError();
}

cudaError_t launch_count_wrong(Dense c, const Reference& reference, unsigned* count, cudaStream_t stream) {
  validation_count_wrong<<<blocks, threads, 0, stream>>>(c, reference, count);
  return cudaGetLastError();
}

cudaError_t launch_count_different(const void* one, const void* other, std::size_t bytes, unsigned* count,
                                   cudaStream_t stream) {
  validation_count_different<<<blocks, threads, 0, stream>>>(
      static_cast<const std::uint16_t*>(one), static_cast<const std::uint16_t*>(other), bytes / 2, count);
  return cudaGetLastError();
}

cudaError_t launch_late_copy(void* to, const void* from, std::size_t bytes, cudaStream_t stream) {
  constexpr int few_blocks = 8;  // the other SMs are free for a GEMM that starts early
  validation_late_copy<<<few_blocks, threads, 0, stream>>>(
      static_cast<uint4*>(to), static_cast<const uint4*>(from), bytes / sizeof(uint4));
  return cudaGetLastError();
}

cudaError_t launch_hold(int held_blocks, int shared_bytes, HoldSignals* signals, double most_seconds,
                        cudaStream_t stream) {
  const cudaError_t error =
      cudaFuncSetAttribute(validation_hold, cudaFuncAttributeMaxDynamicSharedMemorySize, shared_bytes);
  if (error != cudaSuccess) return error;
  validation_hold<<<held_blocks, 1, shared_bytes, stream>>>(signals,
                                                            static_cast<std::uint64_t>(most_seconds * 1e9));
  return cudaGetLastError();
}

}  // namespace tgblas::validation::scenarios
