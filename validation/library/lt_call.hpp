// Makes a Call through cuBLASLt's ABI.
#pragma once

#include <cstddef>

#include "library/call.hpp"
#include "library/shared_object.hpp"

namespace tgblas::validation {

// What a cuBLAS handle remembers, and cuBLASLt is told with every call.
struct LtSetting {
  cublasHandle_t handle = nullptr;
  void* stream = nullptr;
  void* workspace = nullptr;
  std::size_t workspace_bytes = 0;
};

// Returns the first status that is not a success, be it a descriptor's. A heuristic that finds
// nothing counts as NOT_SUPPORTED.
cublasStatus_t make_lt_call(const SharedObject& library, const LtSetting& setting, const Call& call);

}  // namespace tgblas::validation
