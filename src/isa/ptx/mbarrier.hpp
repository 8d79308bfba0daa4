// An mbarrier is 8 bytes of shared memory. Its phase ends when the expected arrivals have come and
// the expected bytes have landed. sm_90.
#pragma once

#include "kernel.hpp"

namespace tgblas::isa {

TG_DEVICE void mbarrier_init(SharedAddress barrier, int arrivals) {
  asm volatile("mbarrier.init.shared::cta.b64 [%0], %1;" ::"r"(barrier), "r"(arrivals) : "memory");
}

// Goes between this thread's mbarrier_init() calls and the barrier that lets others use them.
TG_DEVICE void mbarrier_publish() { asm volatile("fence.mbarrier_init.release.cluster;" ::: "memory"); }

// Arrives, and makes the phase also wait for `bytes` from TMA.
TG_DEVICE void mbarrier_arrive_expecting(SharedAddress barrier, int bytes) {
  asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(barrier), "r"(bytes)
               : "memory");
}

// Arrives at the barrier with this address in the cluster's block `rank`, which must not have exited.
TG_DEVICE void mbarrier_arrive(SharedAddress barrier, int rank) {
  asm volatile(
      "{ .reg .b32 remote; mapa.shared::cluster.u32 remote, %0, %1;"
      "  mbarrier.arrive.shared::cluster.b64 _, [remote]; }" ::"r"(barrier),
      "r"(rank)
      : "memory");
}

// Waits for the end of the phase with this parity. A new barrier is in phase 0, and counts the
// phase before it, of parity 1, as ended.
TG_DEVICE void mbarrier_wait(SharedAddress barrier, int parity) {
  asm volatile(
      "{ .reg .pred ended; again: mbarrier.try_wait.parity.shared::cta.b64 ended, [%0], %1;"
      "  @!ended bra again; }" ::"r"(barrier),
      "r"(parity)
      : "memory");
}

}  // namespace tgblas::isa
