#include "mbarrier.hpp"

#include <utility>

#include "machine/barrier.hpp"
#include "machine/scheduler.hpp"
#include "machine/shared_memory.hpp"
#include "machine/tensor_map.hpp"
#include "machine/violation.hpp"

namespace tgblas::isa {

namespace sim {
namespace {

constexpr int largest_count = (1 << 20) - 1;

void arrive(const Thread& thread, Mbarrier& barrier) {
  if (barrier.missing_arrivals == 0) {
    fail(thread, "one arrival too many at ", describe(*thread.cluster, barrier.actor),
         ", whose phase still lacks ", barrier.missing_bytes, " bytes");
  }
  release(thread, barrier.arrivals);
  --barrier.missing_arrivals;
  end_phase_if_complete(*thread.cluster, barrier);
}

void acquire(Thread& thread, Mbarrier& barrier) {
  if (barrier.ended == nullptr) return;
  if (barrier.before_wait != thread.clock) {
    auto merged = std::make_shared<Clock>(*barrier.ended);
    merged->merge(*thread.clock);
    barrier.before_wait = thread.clock;
    barrier.after_wait = std::move(merged);
  }
  thread.clock = barrier.after_wait;
}

}  // namespace
}  // namespace sim

void mbarrier_init(SharedAddress barrier, int arrivals) {
  const sim::Thread& thread = sim::this_thread();
  require_arch(thread, 90, "mbarrier_init");
  if (arrivals < 1 || arrivals > sim::largest_count)
    fail(thread, "an mbarrier cannot count ", arrivals, " arrivals");
  // A write that never finishes, so that any other use of these bytes fails.
  thread.block->shared->write(thread, {sim::Via::mbarrier, barrier, 8, {thread.actor, sim::unfinished}});
  sim::Mbarrier& created = thread.block->mbarriers[barrier];
  created.actor = thread.cluster->actors++;
  created.creator = thread.actor;
  created.arrivals_per_phase = arrivals;
  created.missing_arrivals = arrivals;
}

void mbarrier_publish() {
  const sim::Thread& thread = sim::this_thread();
  require_arch(thread, 90, "mbarrier_publish");
  for (auto& [address, barrier] : thread.block->mbarriers) {
    if (barrier.creator == thread.actor && !barrier.published) barrier.published = thread.cluster->now;
  }
}

void mbarrier_arrive_expecting(SharedAddress barrier, int bytes) {
  const sim::Thread& thread = sim::this_thread();
  sim::Mbarrier& found = find_mbarrier(thread, *thread.block, barrier, "mbarrier_arrive_expecting");
  if (bytes < 0 || bytes > sim::largest_count) fail(thread, "an mbarrier cannot expect ", bytes, " bytes");
  found.missing_bytes += bytes;
  sim::arrive(thread, found);
}

void mbarrier_arrive(SharedAddress barrier, int rank) {
  const sim::Thread& thread = sim::this_thread();
  sim::Cluster& cluster = *thread.cluster;
  if (rank < 0 || std::cmp_greater_equal(rank, cluster.blocks.size())) {
    fail(thread, "mbarrier_arrive names rank ", rank, " in a cluster of ", cluster.blocks.size());
  }
  sim::Block& block = cluster.blocks[rank];
  sim::Mbarrier& found = find_mbarrier(thread, block, barrier, "mbarrier_arrive");
  if (&block != thread.block) block.remote_arrivals[thread.actor] = cluster.now;
  sim::arrive(thread, found);
}

void mbarrier_wait(SharedAddress barrier, int parity) {
  sim::Thread& thread = sim::this_thread();
  sim::Mbarrier& found = find_mbarrier(thread, *thread.block, barrier, "mbarrier_wait");
  if (parity != 0 && parity != 1) fail(thread, "mbarrier_wait takes parity 0 or 1, not ", parity);
  // As on the chip, a thread that sleeps through two phases has missed its own.
  while (found.parity == parity) {
    found.waiting.push_back(&thread);
    sim::suspend("mbarrier_wait", barrier);
  }
  for (const sim::BoxCopy& copy : found.undelivered) load_box(copy, *thread.block->shared);
  found.undelivered.clear();
  sim::acquire(thread, found);
}

}  // namespace tgblas::isa
