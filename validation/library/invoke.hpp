// Passes a Call's arguments in the order that its function takes them.
#pragma once

#include "library/call.hpp"
#include "library/shared_object.hpp"

namespace tgblas::validation {

cublasStatus_t invoke(const SharedObject& library, cublasHandle_t handle, const Call& call);

}  // namespace tgblas::validation
