// What the driver is given to launch a kernel. It takes the kernel's handle in any context, but must then
// look up that context's function in every launch, so we remember the function.
#pragma once

#include <cuda.h>
#include <cuda_runtime_api.h>

#include "isa/driver.hpp"

namespace tgblas::isa {

class KernelFunction {
 public:
  // For the stream's context. Each thread has its own, which is valid until it asks again.
  static cudaError_t find(KernelEntry kernel, CUstream stream, KernelFunction*& found);

  [[nodiscard]] CUfunction to_launch() const { return function_; }

  // The first launch goes by the handle and loads the code, so that asking for the function needs no memory.
  void after_launch();

 private:
  KernelEntry kernel_ = nullptr;
  std::uint64_t context_ = 0;
  CUfunction function_ = nullptr;
  bool is_settled_ = false;
};

}  // namespace tgblas::isa
