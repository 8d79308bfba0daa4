// mbarriers within a block and across a cluster. tma.cpp tests the counting of bytes.
#include "harness.hpp"

namespace tgblas::isa::test {
namespace {

using Ints = InOut<int>;
constexpr int rounds = 9;

// One warp hands a row of values to another, again and again, through a single buffer.
TG_KERNEL(64, 1) void hand_over(const TG_GRID_CONSTANT Ints args) {
  const SharedAddress buffer = shared_base();
  const SharedAddress full = buffer + 128;
  const SharedAddress empty = full + 8;
  const int lane = thread_index() % warp_size;
  if (thread_index() == 0) {
    mbarrier_init(full, warp_size);
    mbarrier_init(empty, warp_size);
    mbarrier_publish();
  }
  sync_block();
  for (int round = 0; round < rounds; ++round) {
    if (thread_index() < warp_size) {
      mbarrier_wait(empty, 1 - round % 2);  // passes at once in the first round
      store_shared(buffer + 4 * lane, load_global<int>(args.in + round * warp_size + lane));
      mbarrier_arrive_expecting(full, 0);
    } else {
      mbarrier_wait(full, round % 2);
      store_global(args.out + round * warp_size + lane, load_shared<int>(buffer + 4 * (31 - lane)));
      mbarrier_arrive(empty, 0);
    }
  }
}

void test_phases() {
  expect_output<hand_over>({.threads = 64, .shared_bytes = 144},
                           tabulate<int>(rounds * warp_size, [](int i) { return 1 + i; }),
                           tabulate<int>(rounds * warp_size, [](int i) { return 1 + (i ^ 31); }));
}

// Block r expects r + 1 arrivals, one from each block up to itself. If any went to another rank,
// some block would wait forever.
TG_KERNEL(32, 1) void arrive_across(const TG_GRID_CONSTANT Ints args) {
  const SharedAddress barrier = shared_base();
  const int lane = thread_index();
  if (lane == 0) {
    mbarrier_init(barrier, cluster_rank() + 1);
    mbarrier_publish();
  }
  sync_cluster();
  if (lane >= cluster_rank() && lane < 4) mbarrier_arrive(barrier, lane);
  mbarrier_wait(barrier, 0);
  if (lane == 0) store_global(args.out + block_index(), 1);
}

void test_remote_arrival() {
  expect_output<arrive_across>({.blocks = 8, .shared_bytes = 8, .cluster_size = 4}, {0},
                               std::vector<int>(8, 1));
}

// Every lane sends a vector of its input to the next block of a cluster of three, which writes it out.
TG_KERNEL(32, 1) void send_round(const TG_GRID_CONSTANT Ints args) {
  const SharedAddress barrier = shared_base();
  const SharedAddress slot = barrier + 16 + 16 * thread_index();
  const int first = 4 * (block_index() * warp_size + thread_index());
  if (thread_index() == 0) {
    mbarrier_init(barrier, 1);
    mbarrier_arrive_expecting(barrier, 16 * warp_size);
    mbarrier_publish();
  }
  arrive_in_cluster();
  const auto words = load_global<Words<16>>(args.in + first);
  wait_for_cluster();
  send_to_block((cluster_rank() + 1) % 3, slot, words, barrier);
  mbarrier_wait(barrier, 0);
  store_global(args.out + first, load_shared<Words<16>>(slot));
}

void test_send() {
  constexpr int per_block = 4 * warp_size;
  constexpr int per_cluster = 3 * per_block;
  expect_output<send_round>({.blocks = 6, .shared_bytes = 16 + 16 * warp_size, .cluster_size = 3},
                            tabulate<int>(2 * per_cluster, [](int i) { return i; }),
                            tabulate<int>(2 * per_cluster, [](int i) {
                              return i / per_cluster * per_cluster + (i + 2 * per_block) % per_cluster;
                            }));
}

// Only one lane of the copying warp arrives, and nobody waits for a copy but through the mbarrier.
TG_KERNEL(64, 1) void hold_for_copies(const TG_GRID_CONSTANT Ints args) {
  const SharedAddress buffer = shared_base();
  const SharedAddress landed = buffer + 128;
  const int lane = thread_index() % warp_size;
  if (thread_index() == 0) {
    mbarrier_init(landed, 1);
    mbarrier_publish();
  }
  sync_block();
  if (thread_index() < warp_size) {
    cp_async<4>(buffer + 4 * lane, args.in + lane, 4);
    cp_async_hold(landed);
    sync_warp();
    if (lane == 0) mbarrier_arrive_expecting(landed, 0);
  }
  mbarrier_wait(landed, 0);
  store_global(args.out + thread_index(), load_shared<int>(buffer + 4 * (31 - lane)));
}

void test_held_phase() {
  expect_output<hold_for_copies>({.threads = 64, .shared_bytes = 136},
                                 tabulate<int>(warp_size, [](int i) { return 1 + i; }),
                                 tabulate<int>(64, [](int i) { return 32 - i % 32; }));
}

}  // namespace

InstructionTests mbarrier_tests() {
  return {{"mbarrier_init, mbarrier_publish, mbarrier_wait", 90, test_phases},
          {"cp_async_hold", 90, test_held_phase},
          {"mbarrier_arrive, sync_cluster", 90, test_remote_arrival},
          {"send_to_block, arrive_in_cluster, wait_for_cluster", 90, test_send}};
}

}  // namespace tgblas::isa::test
