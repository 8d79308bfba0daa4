// How each output of a call is judged.
#pragma once

#include <string>
#include <vector>

#include "check/operands.hpp"
#include "gemm/case.hpp"
#include "judge/inspection.hpp"

namespace tgblas::validation {

struct JudgedOutput {
  std::string name;              // for messages; empty for C
  Inspection inspection;         // of the first call's
  const void* second = nullptr;  // the second call's buffer
};

// How to judge C. A case that would take more than `reference_budget` multiply-adds is sampled.
Inspection inspection_of(const Case& gemm, const Buffers& buffers, double reference_budget);

// C comes first, because a bias gradient is judged by the C that it sums.
std::vector<JudgedOutput> outputs_of(const Case& gemm, const Buffers& buffers, double reference_budget);

}  // namespace tgblas::validation
