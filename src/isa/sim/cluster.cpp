#include "cluster.hpp"

#include <cstring>
#include <utility>

#include "machine/barrier.hpp"
#include "machine/scheduler.hpp"
#include "machine/shared_memory.hpp"
#include "machine/violation.hpp"

namespace tgblas::isa {

int cluster_rank() {
  const sim::Thread& thread = sim::this_thread();
  require_arch(thread, 90, "cluster_rank");
  return thread.block->rank;
}

void sync_cluster() {
  require_arch(sim::this_thread(), 90, "sync_cluster");
  arrive_in_cluster();
  wait_for_cluster();
}

// The arrival is relaxed, so no clock changes: only mbarriers are ordered by it.
void arrive_in_cluster() {
  sim::Thread& thread = sim::this_thread();
  require_arch(thread, 90, "arrive_in_cluster");
  if (thread.cluster_arrivals > thread.cluster_waits)
    fail(thread, "arrive_in_cluster comes twice with no wait");
  ++thread.cluster_arrivals;
  for (auto& [address, barrier] : thread.block->mbarriers) {
    if (barrier.creator == thread.actor && barrier.published && !barrier.announced_at)
      barrier.announced_at = thread.cluster_arrivals;
  }
  ++thread.cluster->arrived;
  if (open_if_complete(*thread.cluster)) sim::reshuffle();
}

void wait_for_cluster() {
  sim::Thread& thread = sim::this_thread();
  require_arch(thread, 90, "wait_for_cluster");
  if (thread.cluster_arrivals == thread.cluster_waits) fail(thread, "wait_for_cluster follows no arrival");
  if (thread.cluster->meetings < thread.cluster_arrivals) {
    thread.cluster->waiting.push_back(&thread);
    sim::suspend("sync_cluster");
  }
  ++thread.cluster_waits;
}

// The mbarrier is the writer, so only the end of its phase makes the bytes readable.
void send_to_block(int rank, SharedAddress target, const Words<16>& words, SharedAddress barrier) {
  const sim::Thread& thread = sim::this_thread();
  sim::Cluster& cluster = *thread.cluster;
  if (rank < 0 || std::cmp_greater_equal(rank, cluster.blocks.size())) {
    fail(thread, "send_to_block names rank ", rank, " in a cluster of ", cluster.blocks.size());
  }
  sim::Block& block = cluster.blocks[rank];
  sim::Mbarrier& found = find_mbarrier(thread, block, barrier, "send_to_block");
  const sim::SharedAccess access{sim::Via::send, target, sizeof words, {found.actor, cluster.now}};
  std::memcpy(block.shared->write(thread, access), words.data(), sizeof words);
  found.latest_send = access.stamp;
  found.missing_bytes -= access.bytes;
  end_phase_if_complete(cluster, found);
}

}  // namespace tgblas::isa
