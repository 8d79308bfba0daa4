// Gives a case its memory and data, and checks it.
#pragma once

#include "check/check.hpp"
#include "validate/case_memory.hpp"

namespace tgblas::validation {

// With `bare_inputs` nothing follows A and B in their buffers, so a memory checker sees a read past
// the end. Otherwise NaN follows, which shows if it reaches a sum.
// Throws CaseFailure, OutOfMemory or ContextLost.
Passed run_case(Machine& machine, const Libraries& libraries, const Case& gemm, bool bare_inputs,
                CaseMemory& memory);

inline Passed run_case(Machine& machine, const Libraries& libraries, const Case& gemm, bool bare_inputs) {
  CaseMemory memory(machine);
  return run_case(machine, libraries, gemm, bare_inputs, memory);
}

}  // namespace tgblas::validation
