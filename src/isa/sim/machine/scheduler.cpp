#include "scheduler.hpp"

#include <bit>
#include <deque>
#include <exception>
#include <random>
#include <utility>

#include "banks.hpp"
#include "fiber.hpp"
#include "lifetime.hpp"
#include "violation.hpp"

namespace tgblas::isa::sim {
namespace {

struct Scheduler {
  Fiber host;
  std::deque<Fiber> fibers;  // kept between launches, for their stacks
  std::mt19937_64 random;
  std::exception_ptr failure;
};

// Never destroyed: the program's static destructors may still launch.
Scheduler& scheduler() {
  static auto& instance = *new Scheduler;
  return instance;
}

Thread* running = nullptr;

Thread* take_lane(Warp& warp) {
  const int lane = std::countr_zero(warp.runnable);
  warp.runnable &= warp.runnable - 1;
  return &warp.lanes[lane];
}

Thread* take_from_random_warp(Cluster& cluster) {
  const std::size_t count = cluster.warps.size();
  const std::size_t start = scheduler().random() % count;
  for (std::size_t step = 0; step < count; ++step) {
    Warp& warp = cluster.warps[(start + step) % count];
    if (warp.runnable != 0) return take_lane(warp);
  }
  return nullptr;
}

Thread* take_after(Thread& thread) {
  return thread.warp->runnable != 0 ? take_lane(*thread.warp) : take_from_random_warp(*thread.cluster);
}

// Control returns to the host when no thread can run.
Fiber& make_running(Thread* thread) {
  running = thread;
  return thread != nullptr ? *thread->fiber : scheduler().host;
}

void wake(Thread& thread) { thread.warp->runnable |= 1U << thread.lane(); }

void thread_body() {
  Thread& thread = *running;
  Thread* next = nullptr;
  try {
    const Grid& grid = *thread.cluster->grid;
    grid.entry->call(grid.arguments);
    exit_thread(thread);
    next = take_after(thread);
  } catch (...) {
    scheduler().failure = std::current_exception();
  }
  thread.fiber->leave_for(make_running(next));
}

void run_cluster(Grid& grid, int first_block) {
  Scheduler& state = scheduler();
  Cluster cluster;
  create_cluster(cluster, grid, first_block);
  while (state.fibers.size() < cluster.threads.size()) state.fibers.emplace_back();
  for (Thread& thread : cluster.threads) {
    thread.fiber = &state.fibers[thread.actor];
    thread.fiber->restart(thread_body);
  }

  state.host.switch_to(make_running(take_from_random_warp(cluster)));

  if (state.failure) std::rethrow_exception(std::exchange(state.failure, nullptr));
  if (cluster.live_threads > 0) throw std::runtime_error(describe_deadlock(cluster));
}

}  // namespace

void run(Grid& grid) {
  scheduler().random.seed(grid.seed);
  for (int block = 0; block < grid.shape.blocks; block += grid.shape.cluster_size) run_cluster(grid, block);
}

Thread& this_thread() { return *running; }

void suspend(const char* instruction, SharedAddress mbarrier) {
  Thread& thread = *running;
  thread.waits_at = instruction;
  thread.waits_on = mbarrier;
  thread.fiber->switch_to(make_running(take_after(thread)));
}

void wake_all(std::vector<Thread*>& threads) {
  for (Thread* thread : threads) wake(*thread);
  threads.clear();
}

void reshuffle() {
  Thread& thread = *running;
  wake(thread);
  Thread* next = take_from_random_warp(*thread.cluster);
  if (next != &thread) thread.fiber->switch_to(make_running(next));
}

void gather_warp(const char* instruction, void* operands, void (*execute)(Warp&)) {
  Thread& thread = *running;
  Warp& warp = *thread.warp;
  if (warp.gathered == 0) {
    warp.gathering_at = instruction;
    warp.execute = execute;
  } else if (warp.execute != execute) {
    fail(thread, "divergent warp: this lane is at ", instruction, " and others are at ", warp.gathering_at);
  }
  const std::uint32_t own_bit = 1U << thread.lane();
  warp.operands[thread.lane()] = operands;
  warp.gathered |= own_bit;
  if (warp.gathered != ~0U) {
    suspend(instruction);
    return;
  }
  warp.gathered = 0;
  count_noted_accesses(warp);
  execute(warp);
  warp.runnable = ~own_bit;
}

}  // namespace tgblas::isa::sim
