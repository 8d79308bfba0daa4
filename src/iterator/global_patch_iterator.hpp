// One thread's patch of a matrix in global memory, element by element. That takes any alignment in
// little code, and coalesces where neighbouring lanes have neighbouring elements.
#pragma once

#include "iterator/accumulator_tile_iterator.hpp"
#include "layout/patch.hpp"

namespace tgblas {

// Calls `body` with the row and the column of each of a patch's elements.
template <class Patch, class Body>
TG_DEVICE void for_each_in(const Body& body) {
  TG_UNROLL
  for (int j = 0; j < Patch::columns; ++j) {
    TG_UNROLL
    for (int i = 0; i < Patch::rows; ++i) body(i, j);
  }
}

// What lies outside the matrix loads as zero and is not stored. A patch stays within one strip.
template <class Patch, OutputOrder order>
class GlobalPatchIterator {
 public:
  TG_DEVICE GlobalPatchIterator(const OutputMatrix& matrix, RowColumn origin)
      : data_(matrix.data),
        first_(element_offset(order, origin, matrix.ld)),
        pitch_(line_pitch(order, matrix.ld)),
        left_{matrix.extent.row - origin.row, matrix.extent.column - origin.column} {}

  // All the loads come before the first conversion, so that their latencies overlap.
  template <class T, class Value>
  [[nodiscard]] TG_DEVICE PatchOf<Value, Patch> load() const {
    PatchOf<T, Patch> elements{};
    for_each_in<Patch>([&](int i, int j) {
      if (contains(i, j)) elements[j][i] = isa::load_global<T>(address<T>(i, j));
    });
    PatchOf<Value, Patch> values{};
    for_each_in<Patch>([&](int i, int j) { values[j][i] = widened_to<Value>(elements[j][i]); });
    return values;
  }

  template <class T, class Values>
  TG_DEVICE void store(const Values& values) const {
    for_each_in<Patch>([&](int i, int j) {
      if (contains(i, j)) isa::store_global(address<T>(i, j), rounded_to<T>(values[j][i]));
    });
  }

 private:
  [[nodiscard]] TG_DEVICE bool contains(int i, int j) const {
    return Patch::row_offset(i) < left_.row && Patch::column_offset(j) < left_.column;
  }

  template <class T>
  [[nodiscard]] TG_DEVICE std::byte* address(int i, int j) const {
    const PitchLinear delta = pitch_linear(order, {Patch::row_offset(i), Patch::column_offset(j)});
    return data_ + (first_ + delta.strided * pitch_) * bytes_of<T> + delta.contiguous * bytes_of<T>;
  }

  std::byte* data_;
  std::int64_t first_;
  std::int64_t pitch_;
  RowColumn left_;
};

}  // namespace tgblas
