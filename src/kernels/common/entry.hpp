#pragma once

#include "isa.hpp"

namespace tgblas {

// The one function that the GPU is ever asked to run.
template <class Kernel>
TG_KERNEL(Kernel::threads, Kernel::blocks_per_sm)
void gemm(const TG_GRID_CONSTANT typename Kernel::Arguments arguments) {
  Kernel::run(arguments);
}

}  // namespace tgblas
