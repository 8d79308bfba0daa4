// Gives a case its memory and data, and checks it.
#pragma once

#include "check/check.hpp"

namespace tgblas::validation {

// Each matrix is an allocation of its own. With `bare_inputs` nothing follows A and B in theirs, so a
// memory checker sees a read past the end. Otherwise NaN follows, which shows if it reaches a sum.
// Throws CaseFailure, OutOfMemory or ContextLost.
Passed run_case(Machine& machine, const Libraries& libraries, const Case& gemm, bool bare_inputs);

}  // namespace tgblas::validation
