// A cluster is a few blocks that run at the same time and can reach each other's shared memory. sm_90.
#pragma once

#include "kernel.hpp"

namespace tgblas::isa {

// Equal to block_index() modulo the cluster's size.
TG_DEVICE int cluster_rank() {
  int rank = 0;
  asm("mov.u32 %0, %%cluster_ctarank;" : "=r"(rank));
  return rank;
}

// Meets every thread of the cluster. Afterwards each sees the mbarriers that the others have
// initialised and published; other writes are not ordered.
TG_DEVICE void sync_cluster() {
  asm volatile("barrier.cluster.arrive.relaxed.aligned; barrier.cluster.wait.aligned;" ::: "memory");
}

// The two halves of sync_cluster(), for a thread that has other work to do between them.
TG_DEVICE void arrive_in_cluster() { asm volatile("barrier.cluster.arrive.relaxed;" ::: "memory"); }
TG_DEVICE void wait_for_cluster() { asm volatile("barrier.cluster.wait;" ::: "memory"); }

// Stores into the shared memory of block `rank`, and counts the 16 bytes on that block's mbarrier, as
// TMA would. So it needs no fence, and the sender need not outlive it.
TG_DEVICE void send_to_block(int rank, SharedAddress target, const Words<16>& words, SharedAddress barrier) {
  asm volatile(
      "{ .reg .b32 target, barrier;"
      "  mapa.shared::cluster.u32 target, %0, %2; mapa.shared::cluster.u32 barrier, %1, %2;"
      "  st.async.weak.shared::cluster.mbarrier::complete_tx::bytes.v4.b32"
      "  [target], {%3, %4, %5, %6}, [barrier]; }" ::"r"(target),
      "r"(barrier), "r"(rank), "r"(words[0]), "r"(words[1]), "r"(words[2]), "r"(words[3])
      : "memory");
}

}  // namespace tgblas::isa
