// A patch is a few elements of C that one thread finishes together.
#pragma once

#include <array>

#include "core/shape.hpp"

namespace tgblas {

// Element (i, j) of a patch lies row_offset(i) and column_offset(j) from its origin. The eight rows
// of one byte of a mask are held by lanes whose numbers differ in the bits of `byte_lanes`. If
// that is 0, no mask can be stored.
template <int row_count, int column_count, int column_step, int lanes>
struct GridPatch {
  static constexpr int rows = row_count;
  static constexpr int columns = column_count;
  static constexpr int byte_lanes = lanes;

  static constexpr int row_offset(int i) { return i; }
  static constexpr int column_offset(int j) { return j * column_step; }
};

// Column by column.
template <class Value, class Patch>
using PatchOf = std::array<std::array<Value, Patch::rows>, Patch::columns>;

}  // namespace tgblas
