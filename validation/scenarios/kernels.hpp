// The scenarios' own kernels, and the data that they make and judge.
#pragma once

#include <cuda_runtime_api.h>
#include <library_types.h>

#include <cstddef>
#include <cstdint>

namespace tgblas::validation::scenarios {

// The rows of A and the columns of B repeat, so that 15 sums are the reference for a C of any size.
inline constexpr int row_period = 3;
inline constexpr int column_period = 5;

// Element `depth` of a row of A or a column of B. Positive, so that long sums round, and exact in bf16.
__host__ __device__ inline float value_at(int line, int depth, int seed) {
  std::uint32_t mixed = (static_cast<std::uint32_t>(depth) * 8 + line) * 0x9e3779b1U + seed * 0x632be5abU;
  mixed = (mixed ^ (mixed >> 15)) * 0x85ebca6bU;
  return static_cast<float>((mixed >> 24) | 1U) / 256;
}

// Column-major, without padding.
struct Dense {
  void* data = nullptr;
  cudaDataType type = CUDA_R_32F;  // or 16F, or 16BF
  int rows = 0;
  int columns = 0;
};

struct Reference {
  float sums[row_period][column_period];
  float relative_tolerance;
};

// In host memory that the device can reach.
struct HoldSignals {
  static constexpr int most_blocks = 1024;
  volatile int release;
  volatile int started[most_blocks];
};

// Row i of A is line i % row_period, and column j of B is line row_period + j % column_period.
cudaError_t launch_fill_operands(Dense a, Dense b, int seed, cudaStream_t stream);

// These two add to `count`.
cudaError_t launch_count_wrong(Dense c, const Reference& reference, unsigned* count, cudaStream_t stream);
cudaError_t launch_count_different(const void* one, const void* other, std::size_t bytes, unsigned* count,
                                   cudaStream_t stream);

// Lets the next kernel of the stream start, idles, and only then copies. `bytes` is a multiple of 16.
cudaError_t launch_late_copy(void* to, const void* from, std::size_t bytes, cudaStream_t stream);

// Each block takes `shared_bytes` of an SM, until it is released or `most_seconds` have passed.
cudaError_t launch_hold(int blocks, int shared_bytes, HoldSignals* signals, double most_seconds,
                        cudaStream_t stream);

}  // namespace tgblas::validation::scenarios
