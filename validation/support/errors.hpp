// The ways in which a case can end early. Any other exception ends the command.
#pragma once

#include <stdexcept>

namespace tgblas::validation {

// This case failed, and the next one can run.
struct CaseFailure : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// tgblas refused the call as unsupported, or handed it to cuBLAS.
struct NotServed : CaseFailure {
  using CaseFailure::CaseFailure;
};

// This case cannot run here, which says nothing against tgblas.
struct CannotRun : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct OutOfMemory : CannotRun {
  using CannotRun::CannotRun;
};

// A kernel faulted. CUDA fails every later call of the process, so no further case can run.
struct ContextLost : std::runtime_error {
  using std::runtime_error::runtime_error;
};

}  // namespace tgblas::validation
