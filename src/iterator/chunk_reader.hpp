// Loads the aligned chunks that cover unaligned lines. A chunk at the end of a line also holds what lies
// beyond it.
#pragma once

#include <algorithm>

#include "iterator/strided_matrix.hpp"

namespace tgblas {

// Nothing before a matrix's first element or after its last is read.
template <Major major>
class ChunkReader {
 public:
  struct Start {
    int row;
    int k;
  };

  TG_DEVICE explicit ChunkReader(const StridedMatrix& matrix)
      : matrix_(matrix), last_chunk_(matrix.offset(matrix.rows - 1, matrix.depth - 1) + 2 - chunk_bytes) {}

  // Chunk i starts step_of(i) past `first`, and up to 7 elements before its line. The last is the farthest.
  // One past an edge is zero.
  template <int count, class StepOf>
  [[nodiscard]] TG_DEVICE std::array<Chunk, count> load(Start first, const StepOf& step_of) const {
    const Start left{matrix_.rows - first.row, matrix_.depth - first.k};
    const std::int64_t offset = matrix_.offset(first.row, first.k);
    std::array<Chunk, count> chunks{};
    const auto for_each_chunk = [&](const auto& load_one) {
      TG_UNROLL
      for (int i = 0; i < count; ++i) {
        const Start step = step_of(i);
        if (step.row < left.row && step.k < left.k)
          chunks[i] = load_one(step, offset + matrix_.offset(step.row, step.k));
      }
    };
    const Start last = step_of(count - 1);
    const std::int64_t farthest =
        offset + matrix_.offset(std::min(last.row, left.row - 1), std::min(last.k, left.k - 1));
    if (offset >= 0 && farthest <= last_chunk_) {
      for_each_chunk([&](Start, std::int64_t at) { return isa::load_global<Chunk>(matrix_.data + at); });
      return chunks;
    }
    for_each_chunk([&](Start step, std::int64_t at) {
      if (at >= 0 && at <= last_chunk_) return isa::load_global<Chunk>(matrix_.data + at);
      return load_part_of_chunk(matrix_.data + at,
                                pitch_linear(major, first.row + step.row, first.k + step.k).contiguous,
                                pitch_linear(major, matrix_.rows, matrix_.depth).contiguous);
    });
    return chunks;
  }

 private:
  StridedMatrix matrix_;
  std::int64_t last_chunk_;  // the offset of one that ends with the matrix
};

}  // namespace tgblas
