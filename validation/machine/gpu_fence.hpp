#pragma once

#include "machine/machine.hpp"

namespace tgblas::validation {

// Machine::allocate_fenced for the first GPU.
Fence fence_on_gpu(std::size_t bytes);

}  // namespace tgblas::validation
