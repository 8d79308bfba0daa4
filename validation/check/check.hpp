// Runs one case through both libraries and judges it. Validation and the benchmark both use this.
#pragma once

#include <cstdint>
#include <string>

#include "check/operands.hpp"
#include "check/outputs.hpp"
#include "gemm/case.hpp"
#include "library/libraries.hpp"
#include "machine/machine.hpp"

namespace tgblas::validation {

enum class Comparison : std::uint8_t { none, not_asked, refused, cublas_wrong, compared };

// The figures are the largest over the elements, relative to the largest element of the reference.
struct Passed {
  std::string kernel;
  Comparison comparison = Comparison::none;
  std::string refusal{};  // cuBLAS's status
  double error = 0;
  double cublas_error = 0;
  double difference = 0;
};

// Waits, and blames a fault on cuBLAS.
void wait_for_cublas(Machine& machine);

// Throws CaseFailure. A case that would take more than `reference_budget` multiply-adds gets its
// reference for a sample of the outputs, and for all those on which the libraries disagree.
Passed check(Machine& machine, const Libraries& libraries, const Case& gemm, const Operands& operands,
             double reference_budget);

}  // namespace tgblas::validation
