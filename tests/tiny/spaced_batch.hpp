// A batch of GEMMs on small integers, like ExactGemm, but with any spacing of lines and entries.
#pragma once

#include <string>

#include "kernels/row.hpp"

namespace tgblas::test {

// In elements.
struct Spacing {
  int line_gap = 0;
  int entry_gap = 0;
  int direction = 1;  // of the stride. With 0, all entries are one matrix
  int alignment_bytes = 16;
};

struct SpacedBatch {
  Shape size;
  int batch = 1;
  Spacing a{};
  Spacing b{};
  Spacing c{};
  bool pointer_arrays = false;
  bool shuffled = true;  // the order in which they list the entries
  int alpha = 1;
  int beta = 0;
  bool device_scalars = false;
  bool wide_output = false;  // f32 from 16-bit inputs
  bool conjugate_a = false;
  bool conjugate_b = false;
};

std::string describe(const SpacedBatch& shape);

// With no data. The types and ops are the kernel's.
Problem problem_of(const GemmConfig& config, const SpacedBatch& shape);

// Runs it on the simulator, with NaN in all that must not count. Returns "exact", or what went wrong.
std::string run(const KernelRow& kernel, const Schedule& schedule, const SpacedBatch& shape);

}  // namespace tgblas::test
