// From what a caller passed to what a kernel may assume: check, then normalise.
#pragma once

#include <optional>
#include <string_view>

#include "core/error.hpp"
#include "core/problem.hpp"

namespace tgblas {

// The form of every refusal: "lda = 15, but it must be at least max(1, m) = 16".
Error broken_rule(std::string_view argument, std::string_view value, std::string_view rule,
                  ErrorKind kind = ErrorKind::invalid_value);

// The first rule that the problem breaks, with the argument named as in BLAS.
// A pointer that the GEMM would not follow may be anything.
MaybeError check(const Problem& problem);

// The simplest problem with the same effect, or nothing if C stays as it is. Takes a checked problem.
std::optional<Problem> normalise(Problem problem);

}  // namespace tgblas
