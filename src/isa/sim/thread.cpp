#include "thread.hpp"

#include <utility>

#include "machine/barrier.hpp"
#include "machine/scheduler.hpp"
#include "machine/violation.hpp"

namespace tgblas::isa {

namespace sim {
namespace {

void meet(const char* instruction, int number, int expected) {
  Thread& thread = this_thread();
  Barrier& barrier = thread.block->barriers.at(number);
  if (!barrier.waiting.empty() && barrier.expected != expected) {
    fail(thread, instruction, " disagrees on the number of threads with those waiting at barrier ", number);
  }
  barrier.expected = expected;
  barrier.waiting.push_back(&thread);
  thread.load_ends.push_back(thread.cluster->now);
  release(thread, barrier.arrivals);
  if (open_if_complete(*thread.block, barrier)) {
    reshuffle();
  } else {
    suspend(instruction);
  }
}

}  // namespace
}  // namespace sim

int thread_index() { return sim::this_thread().index; }
int block_index() { return sim::this_thread().block->index; }
int block_count() { return sim::this_thread().cluster->grid->shape.blocks; }

int broadcast(int value) {
  sim::gather_warp("broadcast", &value, [](sim::Warp& warp) {
    for (int lane = 1; lane < warp_size; ++lane) operands_of<int>(warp, lane) = operands_of<int>(warp, 0);
  });
  return value;
}

// PTX does not say which lane is elected, so the seed does.
bool elect_one() {
  const sim::Thread& thread = sim::this_thread();
  require_arch(thread, 90, "elect_one");
  sim::gather_warp("elect_one", nullptr, [](sim::Warp&) {});
  return std::cmp_equal(thread.lane(), thread.cluster->grid->seed % warp_size);
}

void sync_warp() {
  sim::gather_warp("sync_warp", nullptr, [](sim::Warp& warp) {
    sim::ClockSum arrivals;
    for (const sim::Thread& lane : warp.lanes) release(lane, arrivals);
    const sim::SharedClock clock = arrivals.snapshot();
    for (sim::Thread& lane : warp.lanes) lane.clock = clock;
  });
}

void sync_block() { sim::meet("sync_block", 0, 0); }

void sync_group(int barrier, int threads) {
  const sim::Thread& thread = sim::this_thread();
  if (barrier < 0 || std::cmp_greater_equal(barrier, thread.block->barriers.size())) {
    fail(thread, "sync_group has no barrier ", barrier);
  }
  if (threads < warp_size || threads % warp_size != 0) {
    fail(thread, "sync_group takes whole warps, not ", threads, " threads");
  }
  // The chip counts warps, so a warp arrives as one.
  sim::gather_warp("sync_group", nullptr, [](sim::Warp&) {});
  sim::meet("sync_group", barrier, threads);
}

}  // namespace tgblas::isa
