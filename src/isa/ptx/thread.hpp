// Who a thread is, and barriers within a block.
#pragma once

#include "kernel.hpp"

namespace tgblas::isa {

TG_DEVICE int thread_index() {
  __builtin_assume(threadIdx.x < 1024);  // Spares every division a correction for negative numbers.
  return static_cast<int>(threadIdx.x);
}
TG_DEVICE int block_index() { return static_cast<int>(blockIdx.x); }
TG_DEVICE int block_count() { return static_cast<int>(gridDim.x); }

// Lane 0's value, for the whole warp. The compiler then keeps it in a uniform register.
TG_DEVICE int broadcast(int value) { return __shfl_sync(0xffffffffU, value, 0); }

// The same value, which ptxas must now keep in a register. It computes anything that follows from
// the thread's index afresh in every turn of a loop, unless a shuffle hides where it came from.
TG_DEVICE int pinned(int value) { return __shfl_xor_sync(__activemask(), value, 0); }

// True in one lane of the warp, the same one every time. The whole warp calls it. sm_90.
TG_DEVICE bool elect_one() {
  int elected = 0;
  asm volatile("{ .reg .pred p; elect.sync _|p, 0xffffffff; selp.s32 %0, 1, 0, p; }" : "=r"(elected));
  return elected != 0;
}

TG_DEVICE void sync_warp() { __syncwarp(); }
TG_DEVICE void sync_block() { __syncthreads(); }

// Meets `threads` threads, in whole warps, at one of the barriers 0 to 15. sync_block() uses 0.
TG_DEVICE void sync_group(int barrier, int threads) {
  asm volatile("bar.sync %0, %1;" ::"r"(barrier), "r"(threads) : "memory");
}

}  // namespace tgblas::isa
