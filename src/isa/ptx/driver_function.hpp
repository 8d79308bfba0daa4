// Driver functions are fetched at run time, so that the library loads on a machine without a driver.
#pragma once

#include <cuda_runtime_api.h>

namespace tgblas::isa {

// The function as it was in that version of CUDA, or null.
template <class Function>
Function* driver_function(const char* name, unsigned version = 12000) {
  void* address = nullptr;
  if (cudaGetDriverEntryPointByVersion(name, &address, version, cudaEnableDefault, nullptr) != cudaSuccess) {
    return nullptr;
  }
  return reinterpret_cast<Function*>(address);
}

}  // namespace tgblas::isa
