// The contract's error bounds. docs/validation.md explains them.
#pragma once

#include <optional>
#include <string>

#include "gemm/case.hpp"
#include "judge/inspection.hpp"
#include "judge/tally.hpp"

namespace tgblas::validation {

Tolerance tolerance_of(const Case& gemm);
Tolerance gradient_tolerance_of(const Case& gemm);

// Changed padding, or an element of `c` that is unwritten or outside its bound, or nothing.
std::optional<std::string> find_element_fault(const Matrix& c, const Tally& tally);

// That, or too large an error overall. `with_cublas` says whose the other result is.
std::optional<std::string> find_fault(const Case& gemm, const Inspection& inspection, const Tally& tally,
                                      bool with_cublas);

// What differs between two results of the same call, or nothing.
std::optional<std::string> find_difference(const Matrix& c, const Tally& tally);

}  // namespace tgblas::validation
