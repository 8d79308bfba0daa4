#include "barrier.hpp"

#include <utility>

#include "banks.hpp"
#include "scheduler.hpp"
#include "violation.hpp"

namespace tgblas::isa::sim {

void release(const Thread& thread, ClockSum& arrivals) {
  const Time time = thread.cluster->now++;
  arrivals.merge(thread.clock);
  arrivals.add({thread.actor, time});
  arrivals.add({thread.warp_actor, time});
}

bool open_if_complete(Block& block, Barrier& barrier) {
  const int due = barrier.expected != 0 ? barrier.expected : block.live_threads;
  if (barrier.waiting.empty() || std::cmp_less(barrier.waiting.size(), due)) return false;
  const SharedClock clock = std::exchange(barrier.arrivals, {}).snapshot();
  for (Thread* thread : barrier.waiting) {
    thread->clock = clock;
    count_noted_accesses(*thread->warp);
  }
  wake_all(barrier.waiting);
  return true;
}

bool open_if_complete(Cluster& cluster) {
  if (cluster.arrived == 0 || cluster.arrived < cluster.live_threads) return false;
  cluster.arrived = 0;
  ++cluster.meetings;
  for (Block& block : cluster.blocks) block.remote_arrivals.clear();
  wake_all(cluster.waiting);
  return true;
}

void end_phase_if_complete(Cluster& cluster, Mbarrier& barrier) {
  if (barrier.missing_arrivals != 0 || barrier.missing_bytes != 0) return;
  barrier.missing_arrivals = barrier.arrivals_per_phase;
  barrier.parity ^= 1;
  barrier.undelivered.insert(barrier.undelivered.end(), barrier.counted.begin(), barrier.counted.end());
  barrier.counted.clear();
  barrier.arrivals.add({barrier.actor, cluster.now++});
  barrier.ended = barrier.arrivals.snapshot();
  barrier.before_wait = nullptr;
  wake_all(barrier.waiting);
}

Mbarrier& find_mbarrier(const Thread& user, Block& block, SharedAddress address, const char* instruction) {
  require_arch(user, 90, instruction);
  if (block.live_threads == 0) fail(user, instruction, " reaches block ", block.index, ", which has exited");
  const auto found = block.mbarriers.find(address);
  if (found == block.mbarriers.end()) {
    fail(user, instruction, " finds no initialised mbarrier at ", Hex{address}, " of block ", block.index);
  }
  Mbarrier& barrier = found->second;
  const bool visible = (barrier.announced_at && *barrier.announced_at <= user.cluster_waits) ||
                       barrier.creator == user.actor ||
                       (barrier.published && user.is_after({barrier.creator, *barrier.published}));
  if (!visible) {
    fail(user, instruction, " may find no initialised mbarrier at ", Hex{address}, " of block ", block.index,
         ": mbarrier_publish and a barrier must come between");
  }
  return barrier;
}

}  // namespace tgblas::isa::sim
