// Passes a Call's arguments in the order that its function takes them.
#pragma once

#include <functional>

#include "library/call.hpp"
#include "library/shared_object.hpp"

namespace tgblas::validation {

// Makes the call and nothing else, so that it can be timed. The Call must outlive it.
using BoundCall = std::function<cublasStatus_t()>;

BoundCall bind_call(const SharedObject& library, cublasHandle_t handle, const Call& call);

}  // namespace tgblas::validation
