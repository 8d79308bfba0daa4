// How kernels and device functions are declared, and how a kernel hands over to the next.
#pragma once

#include "isa/driver.hpp"

#define TG_DEVICE __device__ __forceinline__
#define TG_KERNEL(threads, blocks_per_sm) __global__ __launch_bounds__(threads, blocks_per_sm)
#define TG_GRID_CONSTANT __grid_constant__
#define TG_UNROLL _Pragma("unroll")
#define TG_NO_UNROLL _Pragma("unroll 1")

namespace tgblas::isa {

template <auto kernel>
KernelEntry entry_of() {
  return reinterpret_cast<KernelEntry>(kernel);
}

// In a dependent launch, a thread touches no global memory before this returns. sm_90.
// Code for older chips has neither this instruction nor the next, and is never launched so.
TG_DEVICE void wait_for_prior_grid() {
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.wait;" ::: "memory");
#endif
}

// Lets the next kernel of the stream start, as far as its own wait_for_prior_grid(). sm_90.
TG_DEVICE void release_next_grid() {
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.launch_dependents;");
#endif
}

// A whole warpgroup sets its registers per thread to `count`, a multiple of 8 from 24 to 256. sm_90a.
template <int count>
TG_DEVICE void give_up_registers() {
  asm volatile("setmaxnreg.dec.sync.aligned.u32 %0;" ::"n"(count));
}

template <int count>
TG_DEVICE void claim_registers() {
  asm volatile("setmaxnreg.inc.sync.aligned.u32 %0;" ::"n"(count));
}

}  // namespace tgblas::isa
