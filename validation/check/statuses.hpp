// Bad and borderline calls, for which the status is what counts.
#pragma once

#include <string_view>
#include <vector>

#include "check/check.hpp"

namespace tgblas::validation {

// The values that Case::edge may have for this call.
std::vector<std::string_view> edges_for(const Case& gemm);

// Throws CaseFailure unless tgblas gives the contract's status, which cuBLAS must give too where the
// contract promises the same answer. A refused or empty call must leave C as it was.
Passed check_status(Machine& machine, const Libraries& libraries, const Case& gemm, const Operands& operands);

}  // namespace tgblas::validation
