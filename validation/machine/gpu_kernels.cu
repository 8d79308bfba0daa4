#include "judge/inspect.hpp"
#include "machine/gpu_kernels.hpp"

namespace tgblas::validation {
namespace {

__device__ std::int64_t first_index() { return std::int64_t{blockIdx.x} * judge_threads + threadIdx.x; }
__device__ std::int64_t index_step() { return std::int64_t{gridDim.x} * judge_threads; }

__global__ void __launch_bounds__(judge_threads) validation_fill(const Contents contents) {
  for (std::int64_t index = first_index(); index < contents.matrix.indices(); index += index_step()) {
    fill_element(contents, index);
  }
}

// The time goes into the loop along k, which needs many warps and few registers.
__global__ void __launch_bounds__(judge_threads, 4)
    validation_inspect(const Inspection inspection, Tally* block_tallies) {
  Tally tally;
  for (std::int64_t index = first_index(); index < inspection.c.matrix.indices(); index += index_step()) {
    inspect_element(inspection, index, tally);
  }

  // The upper half of the remaining threads hands its tallies to the lower half.
  // A __shared__ variable may not have a constructor, hence the bytes.
  __shared__ alignas(Tally) unsigned char storage[judge_threads * sizeof(Tally)];
  auto* const handed_over = reinterpret_cast<Tally*>(storage);
  for (unsigned half = judge_threads / 2; half > 0; half /= 2) {
    if (threadIdx.x >= half && threadIdx.x < 2 * half) handed_over[threadIdx.x] = tally;
    __syncthreads();
    if (threadIdx.x < half) tally.merge(handed_over[threadIdx.x + half]);
  }
  if (threadIdx.x == 0) block_tallies[blockIdx.x] = tally;
}

__device__ unsigned plain_counters[judge_threads];

__global__ void validation_plain() { ++plain_counters[threadIdx.x]; }

}  // namespace

cudaError_t launch_fill(const Contents& contents, cudaStream_t stream) {
  validation_fill<<<judge_blocks(contents.matrix.indices()), judge_threads, 0, stream>>>(contents);
  return cudaGetLastError();
}

cudaError_t launch_inspect(const Inspection& inspection, Tally* block_tallies, cudaStream_t stream) {
  validation_inspect<<<judge_blocks(inspection.c.matrix.indices()), judge_threads, 0, stream>>>(
      inspection, block_tallies);
  return cudaGetLastError();
}

cudaError_t launch_plain(cudaStream_t stream) {
  validation_plain<<<1, judge_threads, 0, stream>>>();
  return cudaGetLastError();
}

}  // namespace tgblas::validation
