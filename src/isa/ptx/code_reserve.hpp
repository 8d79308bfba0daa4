// Kernels load at their first use, and loading takes device memory. A program may have taken it all by
// then, so each context keeps a little back. We hand it over before the load, not after a failure: a kernel
// whose load has failed once may then seem to load, and fail every launch.
#pragma once

#include <cuda_runtime_api.h>

#include <cstdint>

#include "isa/driver.hpp"

namespace tgblas::isa {

// For the current context, as far as there is memory.
void reserve_room_for_code();

// Into the current context, unless it is there. On a nearly full device it synchronises.
cudaError_t load_code(KernelEntry kernel);

// Null if there is no memory, or while another thread has handed the reserve over.
void* allocate_beside_reserve(std::int64_t bytes);

}  // namespace tgblas::isa
