// Passes a Call's arguments in the order that its function takes them.
#pragma once

#include "library/call.hpp"
#include "library/shared_object.hpp"

namespace tgblas::validation {

struct Invoked {
  cublasStatus_t status = CUBLAS_STATUS_SUCCESS;
  double seconds = 0;  // inside the library's function
};

Invoked invoke(const SharedObject& library, cublasHandle_t handle, const Call& call);

}  // namespace tgblas::validation
