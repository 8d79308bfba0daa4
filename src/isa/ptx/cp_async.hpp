// Copies from global to shared memory that bypass the registers. sm_80.
#pragma once

#include "kernel.hpp"

namespace tgblas::isa {

// Writes 4, 8 or 16 `bytes`: the first `source_bytes` from `source`, then zeros. Both addresses are
// aligned to `bytes`. With source_bytes = 0 nothing is read, and `source` may point anywhere.
// Otherwise compute-sanitizer counts all `bytes` as read.
template <int bytes>
TG_DEVICE void cp_async(SharedAddress target, const void* source, int source_bytes) {
  if constexpr (bytes == 16) {
    asm volatile("cp.async.cg.shared.global.L2::128B [%0], [%1], 16, %2;" ::"r"(target), "l"(source),
                 "r"(source_bytes));
  } else {
    asm volatile("cp.async.ca.shared.global [%0], [%1], %2, %3;" ::"r"(target), "l"(source), "n"(bytes),
                 "r"(source_bytes));
  }
}

// 16 bytes that L1 keeps, because the SM's other blocks want them too.
TG_DEVICE void cp_async_kept(SharedAddress target, const void* source) {
  asm volatile("cp.async.ca.shared.global [%0], [%1], 16;" ::"r"(target), "l"(source));
}

// Closes a group of this thread's copies, even an empty one.
TG_DEVICE void cp_async_commit() { asm volatile("cp.async.commit_group;"); }

// Waits until all but the newest `pending` of this thread's groups have arrived.
template <int pending>
TG_DEVICE void cp_async_wait() {
  asm volatile("cp.async.wait_group %0;" ::"n"(pending) : "memory");
}

// Keeps the mbarrier's phase from ending until this thread's copies so far have arrived. It is not
// one of the phase's arrivals, so one of those must follow it. sm_90.
TG_DEVICE void cp_async_hold(SharedAddress barrier) {
  asm volatile("cp.async.mbarrier.arrive.shared::cta.b64 [%0];" ::"r"(barrier) : "memory");
}

}  // namespace tgblas::isa
