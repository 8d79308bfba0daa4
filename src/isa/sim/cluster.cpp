#include "cluster.hpp"

#include "machine/barrier.hpp"
#include "machine/scheduler.hpp"
#include "machine/violation.hpp"

namespace tgblas::isa {

int cluster_rank() {
  const sim::Thread& thread = sim::this_thread();
  require_arch(thread, 90, "cluster_rank");
  return thread.block->rank;
}

void sync_cluster() {
  sim::Thread& thread = sim::this_thread();
  require_arch(thread, 90, "sync_cluster");
  thread.cluster->waiting.push_back(&thread);
  if (open_if_complete(*thread.cluster)) {
    sim::reshuffle();
  } else {
    sim::suspend("sync_cluster");
  }
}

}  // namespace tgblas::isa
