// A warp's rows of any number of matrices in a BatchImage, read element by element for mma.sync.
//
// The instruction adds over k in any order, provided that A and B agree. Here a row's four lanes take turns,
// so that one load touches few banks.
#pragma once

#include "iterator/image_iterator.hpp"
#include "layout/batch_image.hpp"

namespace tgblas {

// In each step along K, a lane has `count` elements of one row of each group.
template <class Element, int groups, int count>
class ImageGatherIterator {
 public:
  // A place past an edge repeats the last one inside it.
  TG_DEVICE ImageGatherIterator(const ImageOperand& operand, int first_row, int lane) {
    TG_UNROLL
    for (int i = 0; i < groups * count; ++i) {
      const int row =
          std::min(first_row + i / count * gathered_rows + lane / lanes_per_row, operand.rows - 1);
      const int k = std::min(i % count * lanes_per_row + lane % lanes_per_row, operand.depth - 1);
      offsets_[i] = isa::pinned(row * operand.row_bytes + k * operand.k_bytes);
    }
  }

  // `step` is where the step starts in the matrix's first row. All lanes agree on it, so a load needs no
  // arithmetic.
  [[nodiscard]] TG_DEVICE std::array<Element, count> load(isa::SharedAddress step, int group) const {
    std::array<Element, count> elements;
    TG_UNROLL
    for (int i = 0; i < count; ++i)
      elements[i] = isa::load_shared<Element>(step + offsets_[group * count + i]);
    return elements;
  }

 private:
  std::array<int, groups * count> offsets_;
};

}  // namespace tgblas
