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

}  // namespace tgblas::isa
