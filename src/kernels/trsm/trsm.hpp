// Batched triangular solves, by one plain kernel. They are here so that llama.cpp links, and are not tuned.
#pragma once

#include <cstdint>

#include "core/data_type.hpp"
#include "isa/driver.hpp"

namespace tgblas {

// Element (row, column) of entry i is at pointers[i] + start + row * row_step + column * column_step.
// The steps are free, so one view covers transposition and the reversal that makes upper into lower.
struct SteppedMatrices {
  const void* const* pointers = nullptr;
  std::int64_t start = 0;
  std::int64_t row_step = 0;
  std::int64_t column_step = 0;
};

// Replaces B by the X of L X = alpha B, where L is lower triangular. With alpha = 0, neither is read.
struct TriangularSolve {
  DataType type = DataType::f32;  // or f64
  std::int64_t rows = 0;          // this and the next two are from 1 to INT_MAX
  std::int64_t columns = 0;
  std::int64_t batch = 0;
  SteppedMatrices lower;
  bool unit_diagonal = false;  // which is then not read
  SteppedMatrices b;
  double host_alpha = 0;
  const void* device_alpha = nullptr;  // if not null, it counts instead
};

// Makes the driver load the kernel now, which a launch would otherwise do.
MaybeError load_trsm();

MaybeError launch_trsm(const TriangularSolve& solve, isa::Stream stream);

}  // namespace tgblas
