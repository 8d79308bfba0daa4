// Global memory -> a lane's share of an operand of mma.sync: the same run of k in each of some rows. Which k
// a lane has does not matter while A and B agree, so it can take neighbours, which may be one vector.
#pragma once

#include <algorithm>

#include "iterator/strided_matrix.hpp"

namespace tgblas {

// What lies past an edge repeats the nearest element, so no load is conditional. Such a row's sums are never
// stored, and such a k is zeroed afterwards.
template <int count, int row_count>
class RunIterator {
 public:
  using Run = isa::Words<2 * count>;
  using Fragment = std::array<Run, row_count>;
  using Elements = std::array<std::array<std::uint32_t, count>, row_count>;  // A register holds one.

  template <class RowAt>
  TG_DEVICE RunIterator(const StridedMatrix& matrix, const RowAt& row_at)
      : k_bytes_(matrix.k_bytes), depth_(matrix.depth) {
    TG_UNROLL
    for (int i = 0; i < row_count; ++i)
      rows_[i] = matrix.data + matrix.offset(std::clamp(row_at(i), 0, matrix.rows - 1), 0);
  }

  // Only if the matrix has_vectors().
  [[nodiscard]] TG_DEVICE Fragment load_vectors(int first_k) const {
    Fragment fragment{};
    if (first_k >= depth_) return fragment;
    TG_UNROLL
    for (int i = 0; i < row_count; ++i) fragment[i] = isa::load_global<Run>(rows_[i] + 2 * first_k);
    return fragment;
  }

  // For a crosswise matrix at any alignment. Slow where it has no vectors, but it takes few registers.
  [[nodiscard]] TG_DEVICE Fragment load_chunks_in_turn(int first_k) const {
    Fragment fragment{};
    TG_UNROLL
    for (int i = 0; i < row_count; ++i) {
      const std::byte* const run = rows_[i] + 2 * first_k;
      const bool is_vector = misalignment_of(run) == 0 && first_k + count <= depth_;
      fragment[i] = is_vector ? isa::load_global<Run>(run) : load_part_of_chunk(run, first_k, depth_);
    }
    return fragment;
  }

  // A run's k are `step` apart. Nothing waits for these loads until they are packed.
  [[nodiscard]] TG_DEVICE Elements load_elements(int first_k, int step = 1) const {
    Elements elements{};
    TG_UNROLL
    for (int i = 0; i < count * row_count; ++i) {
      const int k = std::clamp(first_k + i % count * step, 0, depth_ - 1);
      elements[i / count][i % count] =
          isa::load_global<std::uint16_t>(rows_[i / count] + std::int64_t{k} * k_bytes_);
    }
    return elements;
  }

  [[nodiscard]] TG_DEVICE Fragment packed(const Elements& elements, int first_k, int step = 1) const {
    Fragment fragment{};
    TG_UNROLL
    for (int word = 0; word < count / 2; ++word) {
      const int k = first_k + 2 * word * step;
      const std::uint32_t mask = mask_of_pair(k, k + step, depth_);
      TG_UNROLL
      for (int i = 0; i < row_count; ++i)
        fragment[i][word] =
            isa::permute_bytes(elements[i][2 * word], elements[i][2 * word + 1], 0x5410) & mask;
    }
    return fragment;
  }

 private:
  std::array<const std::byte*, row_count> rows_{};
  int k_bytes_;
  int depth_;
};

}  // namespace tgblas
