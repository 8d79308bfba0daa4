// From what a caller passed to what a kernel may assume: check, then normalise.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "core/error.hpp"
#include "core/problem.hpp"

namespace tgblas {

// The form of every refusal: "lda = 15, but it must be at least max(1, m) = 16".
Error broken_rule(std::string_view argument, std::string_view value, std::string_view rule,
                  ErrorKind kind = ErrorKind::invalid_value);

struct Size {
  const char* name;
  std::int64_t value;
};

// The rules for single arguments, which routines other than GEMM share.
MaybeError check_size(Size size);
MaybeError check_limit(Size size);
MaybeError check_leading_dimension(Size ld, Size column);
MaybeError check_pointer(const char* name, const void* pointer, int alignment);  // a power of two

struct MatrixNames {
  const char* a = "A";
  const char* b = "B";
  const char* c = "C";
};

// The part of check() that is left when the caller has judged the shapes of the matrices, the
// source among them, by rules of its own. It refuses a fusion that the kernels lack.
MaybeError check_pointers(const Problem& problem, const MatrixNames& names);

// The first rule that the problem breaks, with the argument named as in BLAS.
// A pointer that the GEMM would not follow may be anything.
MaybeError check(const Problem& problem);

// The simplest problem with the same effect, or nothing if C stays as it is.
std::optional<Problem> normalise(const Problem& checked);

// A long 16-bit operand that is one row of neighbouring elements never takes its pitch, which may still keep
// TMA from it. This describes it as crosswise, with a pitch that is aligned. Takes a problem within the
// limits.
void straighten_vectors(Problem& problem);

// Whether the kernels can index a normalised problem. One that they cannot is valid all the same.
MaybeError check_limits(const Problem& problem);

}  // namespace tgblas
