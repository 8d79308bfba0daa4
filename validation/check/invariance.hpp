// The check of batch-invariant mode.
#pragma once

#include "check/operands.hpp"
#include "library/libraries.hpp"

namespace tgblas::validation {

// The first output holds the result of one call. This computes its columns again in the pieces that
// the case's cuts name, and throws CaseFailure unless each has the same bits.
void require_invariant_columns(Machine& machine, const Libraries& libraries, const Case& gemm,
                               const Operands& operands);

}  // namespace tgblas::validation
