// What the driver is given to launch a kernel. It takes the kernel's handle in any context, but must then
// look up that context's function in every launch, so each thread remembers the functions.
#pragma once

#include <cuda.h>
#include <cuda_runtime_api.h>

#include "isa/driver.hpp"

namespace tgblas::isa {

// For the stream's context. It loads the kernel if need be.
cudaError_t find_function(KernelEntry kernel, CUstream stream, CUfunction& function);

}  // namespace tgblas::isa
