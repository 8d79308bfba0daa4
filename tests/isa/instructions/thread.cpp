// Indices, warp-wide values, barriers, clusters, dependent launches and setmaxnreg.
#include <algorithm>

#include "harness.hpp"

namespace tgblas::isa::test {
namespace {

using Ints = InOut<int>;
const std::vector<int> no_input{0};

TG_KERNEL(64, 1) void write_indices(const TG_GRID_CONSTANT Ints args) {
  store_global(args.out + block_index() * 64 + thread_index(),
               block_count() * 10000 + block_index() * 100 + thread_index());
}

void test_indices() {
  expect_output<write_indices>({.blocks = 3, .threads = 64}, no_input,
                               tabulate<int>(192, [](int i) { return 30000 + i / 64 * 100 + i % 64; }));
}

TG_KERNEL(64, 1) void broadcast_input(const TG_GRID_CONSTANT Ints args) {
  store_global(args.out + thread_index(), broadcast(load_global<int>(args.in + thread_index())));
}

void test_broadcast() {
  expect_output<broadcast_input>({.threads = 64}, tabulate<int>(64, [](int i) { return 7 + i; }),
                                 tabulate<int>(64, [](int i) { return i < 32 ? 7 : 39; }));
}

TG_KERNEL(64, 1) void vote_on_input(const TG_GRID_CONSTANT Ints args) {
  store_global(args.out + thread_index(), ballot(load_global<int>(args.in + thread_index()) != 0));
}

void test_ballot() {
  expect_output<vote_on_input>({.threads = 64}, tabulate<int>(64, [](int i) { return i % 5 == 0 ? 1 : 0; }),
                               tabulate<int>(64, [](int i) { return i < 32 ? 0x42108421 : 0x10842108; }));
}

TG_KERNEL(64, 1) void pin_in_odd_lanes(const TG_GRID_CONSTANT Ints args) {
  const int thread = thread_index();
  store_global(args.out + thread, thread % 2 == 0 ? -1 : pinned(3 * thread));
}

void test_pinned() {
  expect_output<pin_in_odd_lanes>({.threads = 64}, no_input,
                                  tabulate<int>(64, [](int i) { return i % 2 == 0 ? -1 : 3 * i; }));
}

TG_KERNEL(64, 1) void elect_twice(const TG_GRID_CONSTANT Ints args) {
  const int first = elect_one() ? 1 : 0;
  const int second = elect_one() ? 2 : 0;
  store_global(args.out + thread_index(), first + second);
}

void test_elect_one() {
  const DeviceArray<int> out(64);
  run<elect_twice>({.threads = 64}, Ints{nullptr, out.data()});
  std::vector<int> votes = out.read();
  std::sort(votes.begin(), votes.begin() + 32);
  std::sort(votes.begin() + 32, votes.end());
  expect_equal(votes, tabulate<int>(64, [](int i) { return i % 32 == 31 ? 3 : 0; }));
}

TG_KERNEL(64, 1) void reverse_in_warp(const TG_GRID_CONSTANT Ints args) {
  const int thread = thread_index();
  store_shared(shared_base() + 4 * thread, thread);
  sync_warp();
  store_global(args.out + thread, load_shared<int>(shared_base() + 4 * (thread ^ 31)));
}

void test_sync_warp() {
  expect_output<reverse_in_warp>({.threads = 64, .shared_bytes = 256}, no_input,
                                 tabulate<int>(64, [](int i) { return i ^ 31; }));
}

// The last warp has exited, and the barrier does not wait for it.
TG_KERNEL(128, 1) void reverse_in_block(const TG_GRID_CONSTANT Ints args) {
  const int thread = thread_index();
  if (thread >= 96) return;
  store_shared(shared_base() + 4 * thread, thread);
  sync_block();
  store_global(args.out + thread, load_shared<int>(shared_base() + 4 * (95 - thread)));
}

void test_sync_block() {
  expect_output<reverse_in_block>({.threads = 128, .shared_bytes = 512}, no_input,
                                  tabulate<int>(96, [](int i) { return 95 - i; }));
}

TG_KERNEL(128, 1) void reverse_in_halves(const TG_GRID_CONSTANT Ints args) {
  const int thread = thread_index();
  store_shared(shared_base() + 4 * thread, thread);
  sync_group(1 + thread / 64, 64);
  store_global(args.out + thread, load_shared<int>(shared_base() + 4 * (thread ^ 63)));
}

void test_sync_group() {
  expect_output<reverse_in_halves>({.threads = 128, .shared_bytes = 512}, no_input,
                                   tabulate<int>(128, [](int i) { return i < 64 ? 63 - i : 191 - i; }));
}

TG_KERNEL(32, 1) void write_ranks(const TG_GRID_CONSTANT Ints args) {
  if (thread_index() == 0) store_global(args.out + block_index(), 10 + cluster_rank());
}

void test_cluster_rank() {
  expect_output<write_ranks>({.blocks = 8, .cluster_size = 4}, no_input, {10, 11, 12, 13, 10, 11, 12, 13});
}

TG_KERNEL(32, 1) void count_up(const TG_GRID_CONSTANT Ints args) {
  release_next_grid();
  wait_for_prior_grid();
  store_global(args.out + thread_index(), load_global<int>(args.out + thread_index()) + 1);
}

void test_dependent_launch() {
  const DeviceArray<int> counters(32);
  for (int i = 0; i < 50; ++i) run<count_up>({.dependent = true}, Ints{nullptr, counters.data()});
  expect_equal(counters.read(), std::vector<int>(32, 50));
}

// Three warpgroups start with 168 registers a thread, and trade all of them.
TG_KERNEL(384, 1) void trade_registers(const TG_GRID_CONSTANT Ints args) {
  if (broadcast(thread_index() / warpgroup_size) == 0) {
    give_up_registers<40>();
    store_global(args.out + thread_index(), 40);
  } else {
    claim_registers<232>();
    store_global(args.out + thread_index(), 232);
  }
}

void test_setmaxnreg() {
  expect_output<trade_registers>({.threads = 384}, no_input,
                                 tabulate<int>(384, [](int i) { return i < 128 ? 40 : 232; }));
}

}  // namespace

InstructionTests thread_tests() {
  return {{"thread_index, block_index, block_count", 70, test_indices},
          {"broadcast", 70, test_broadcast},
          {"ballot", 70, test_ballot},
          {"pinned", 70, test_pinned},
          {"elect_one", 90, test_elect_one},
          {"sync_warp", 70, test_sync_warp},
          {"sync_block", 70, test_sync_block},
          {"sync_group", 70, test_sync_group},
          {"cluster_rank", 90, test_cluster_rank},
          {"wait_for_prior_grid, release_next_grid", 90, test_dependent_launch},
          {"give_up_registers, claim_registers", 90, test_setmaxnreg}};
}

}  // namespace tgblas::isa::test
