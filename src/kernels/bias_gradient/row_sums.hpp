// A bias gradient is the sum along each row of C, A or B. It has a kernel of its own, which follows the GEMM.
#pragma once

#include "core/problem.hpp"
#include "isa/driver.hpp"

namespace tgblas {

// Does nothing for a problem without one. On sm_90 it may be `dependent`, like split K's second kernel.
MaybeError store_bias_gradient(const Problem& problem, isa::Stream stream, bool dependent = false);

}  // namespace tgblas
