// The memory that a call works on.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "check/companions.hpp"
#include "gemm/case.hpp"
#include "library/call.hpp"
#include "machine/machine.hpp"

namespace tgblas::validation {

// Past this, lay_out() could overflow.
inline constexpr double most_case_bytes = 0x1p48;

// The layout of a buffer for `operand`, with padding before and after it if `guarded`. Not allocated.
Matrix lay_out(const Operand& operand, Element element, bool guarded);

// The matrices of one group.
struct Buffers {
  Matrix a;
  Matrix b;
  Matrix c;
  void* second_c = nullptr;  // as large as c's buffer; needed for cuBLAS and for a repeat
  Companions companions{};
};

// The caller fills A, B and the scalars. prepare() fills the rest.
struct Operands {
  std::vector<Buffers> groups;
  const void* alpha = nullptr;  // these two only for a case with device scalars
  const void* beta = nullptr;
  void* pointer_arrays = nullptr;  // of pointer_array_bytes(), for a routine that takes arrays
};

std::size_t pointer_array_bytes(const Case& gemm);

// Puts alpha or beta at `address` on the machine, and returns that.
const void* upload_scalar(Machine& machine, const Types& types, Complex scalar, void* address);

// What C holds before the call.
Contents initial_c(const Case& group, const Matrix& c);

enum class Output : std::uint8_t { first, second };

// Gives an output the initial contents of C, and returns the addresses for a call that writes to it.
Pointers prepare(Machine& machine, const Case& gemm, const Operands& operands, Output output);

}  // namespace tgblas::validation
