// Launches of the judge's code on the GPU.
#pragma once

#include <cuda_runtime_api.h>

#include <algorithm>
#include <cstdint>

#include "judge/inspection.hpp"
#include "judge/tally.hpp"

namespace tgblas::validation {

inline constexpr int judge_threads = 128;
inline constexpr int most_judge_blocks = 2048;

// The threads stride over the buffer, so its size is not limited by the grid's.
inline int judge_blocks(std::int64_t elements) {
  return static_cast<int>(std::min<std::int64_t>(elements / judge_threads + 1, most_judge_blocks));
}

cudaError_t launch_fill(const Contents& contents, cudaStream_t stream);

// Writes one tally for each of judge_blocks(indices of C's buffer).
cudaError_t launch_inspect(const Inspection& inspection, Tally* block_tallies, cudaStream_t stream);

cudaError_t launch_plain(cudaStream_t stream);

}  // namespace tgblas::validation
