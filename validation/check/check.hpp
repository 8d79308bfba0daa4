// Runs one case through both libraries and judges it. Validation and the benchmark both use this.
#pragma once

#include <cstdint>
#include <string>

#include "gemm/case.hpp"
#include "library/libraries.hpp"
#include "machine/machine.hpp"

namespace tgblas::validation {

// The layout of a buffer for `operand`, with padding before and after it if `guarded`. Not allocated.
Matrix lay_out(const Operand& operand, Element element, bool guarded);

// The caller fills A, B and the scalars. check() fills the outputs.
struct Buffers {
  Matrix a;
  Matrix b;
  Matrix c;
  void* second_c = nullptr;     // as large as c's buffer; needed for cuBLAS and for a repeat
  const void* alpha = nullptr;  // these two only for a case with device scalars
  const void* beta = nullptr;
};

enum class Comparison : std::uint8_t { none, refused, cublas_wrong, compared };

// The figures are the largest over the elements, relative to the largest element of the reference.
struct Passed {
  std::string kernel;
  Comparison comparison = Comparison::none;
  std::string refusal{};  // cuBLAS's status
  double error = 0;
  double cublas_error = 0;
  double difference = 0;
};

// Throws CaseFailure. A case that would take more than `reference_budget` multiply-adds gets its
// reference for a sample of the outputs, and for all those on which the libraries disagree.
Passed check(Machine& machine, const Libraries& libraries, const Case& gemm, const Buffers& buffers,
             double reference_budget);

}  // namespace tgblas::validation
