// The simulator catches the misuse of asynchronous instructions: cp.async, TMA and wgmma.
#include <cmath>

#include "twins.hpp"

namespace tgblas::isa::test {
namespace {

constexpr int shared_bytes = Tile::bytes + 16;
constexpr LaunchShape one_warp{.shared_bytes = shared_bytes};
constexpr LaunchShape one_warpgroup{.threads = warpgroup_size, .shared_bytes = shared_bytes};

SharedAddress full() { return shared(Tile::bytes); }
SharedAddress empty() { return shared(Tile::bytes + 8); }
SharedAddress own_chunk() { return shared(16 * thread_index()); }

void start_multiplying(std::array<float, 8>& sums) {
  wgmma_fence();
  multiply_tile(sums);
  wgmma_commit();
}

}  // namespace

TEST_CASE("cp_async is read after its wait") {
  const Tile tile;
  const auto copy = [&] { cp_async<16>(own_chunk(), tile.data.data(), 16); };
  SECTION("which covers its group") {
    check_twins("missing wait: load_shared .* races with the cp_async", one_warp, [&](bool wrong) {
      copy();
      cp_async_commit();
      wrong ? cp_async_wait<1>() : cp_async_wait<0>();
      load_shared<int>(own_chunk());
    });
  }
  SECTION("or after the phase that it holds") {
    check_twins("missing (wait|barrier)", one_warp, [&](bool wrong) {
      set_up_mbarriers({full()}, warp_size);
      copy();
      cp_async_hold(full());
      mbarrier_arrive_expecting(full(), 0);
      if (!wrong) mbarrier_wait(full(), 0);
      load_shared<int>(own_chunk());
    });
  }
  SECTION("which comes after a commit") {
    check_twins("missing wait", one_warp, [&](bool wrong) {
      copy();
      if (!wrong) cp_async_commit();
      cp_async_wait<0>();
      load_shared<int>(own_chunk());
    });
  }
  SECTION("and by others after a barrier that follows the wait") {
    check_twins("missing (wait|barrier)", one_warp, [&](bool wrong) {
      copy();
      cp_async_commit();
      if (wrong) sync_block();
      cp_async_wait<0>();
      if (!wrong) sync_block();
      ldmatrix<false>(shared(16 * (31 - thread_index())));
    });
  }
}

TEST_CASE("a TMA load is read after a wait for its phase") {
  const Tile tile;
  const auto load = [&](int expected_bytes) {
    set_up_mbarriers({full()});
    if (thread_index() == 0) {
      mbarrier_arrive_expecting(full(), expected_bytes);
      tma_load(shared(0), tile.map, {0, 0}, full());
    }
    sync_block();
  };
  SECTION("by every reader") {
    check_twins("thread 9: missing wait: load_shared .* races with the tma_load", one_warp, [&](bool wrong) {
      load(Tile::bytes);
      if (!wrong || thread_index() != 9) mbarrier_wait(full(), 0);
      load_shared<int>(own_chunk());
    });
  }
  SECTION("which expects neither too few bytes") {
    check_twins("missing wait", one_warp, [&](bool wrong) {
      load(wrong ? 0 : Tile::bytes);
      mbarrier_wait(full(), 0);
      load_shared<int>(own_chunk());
    });
  }
  SECTION("nor too many") {
    check_twins("deadlock.*lacks 0 arrivals and 16 bytes", one_warp, [&](bool wrong) {
      load(Tile::bytes + (wrong ? 16 : 0));
      mbarrier_wait(full(), 0);
    });
  }
  SECTION("and takes no extra arrival") {
    check_twins("one arrival too many", one_warp, [&](bool wrong) {
      load(Tile::bytes + (wrong ? 16 : 0));
      if (thread_index() != 0) return;
      if (!wrong) mbarrier_wait(full(), 0);
      mbarrier_arrive(full(), 0);
    });
  }
  SECTION("before the block exits") {
    check_twins("exits with a TMA load pending", one_warp, [&](bool wrong) {
      load(Tile::bytes);
      if (!wrong) mbarrier_wait(full(), 0);
    });
  }
}

TEST_CASE("a multicast reaches only blocks that are running") {
  const Tile tile;
  check_twins("which has exited|exits with a TMA load pending",
              {.blocks = 2, .shared_bytes = shared_bytes, .cluster_size = 2}, [&](bool wrong) {
                set_up_mbarriers({full()});
                if (cluster_rank() == 1) return;
                if (thread_index() == 0) {
                  mbarrier_arrive_expecting(full(), Tile::bytes);
                  tma_load_multicast(shared(0), tile.map, {0, 0}, full(), wrong ? 0b11 : 0b01);
                }
                mbarrier_wait(full(), 0);
              });
}

// A pipeline of one stage in a cluster of two. Block 0 loads for both.
TEST_CASE("a stage is refilled only after every warp of the cluster has finished with it") {
  const Tile tile;
  const auto pipeline = [&](bool release_early, int releasing_blocks) {
    if (thread_index() == 0) mbarrier_init(empty(), 4 * releasing_blocks);
    set_up_mbarriers({full()});
    const bool producer = thread_index() >= warpgroup_size;
    if (producer && !elect_one()) return;
    std::array<float, 8> sums{};
    for (int round = 0; round < 3; ++round) {
      if (producer) {
        mbarrier_wait(empty(), 1 - round % 2);
        mbarrier_arrive_expecting(full(), Tile::bytes);
        if (cluster_rank() == 0) tma_load_multicast(shared(0), tile.map, {0, 0}, full(), 0b11);
        continue;
      }
      mbarrier_wait(full(), round % 2);
      start_multiplying(sums);
      if (!release_early) wgmma_wait<0>();
      const int lane = thread_index() % warp_size;
      if (lane < 2 && (releasing_blocks == 2 || lane == cluster_rank())) mbarrier_arrive(empty(), lane);
      wgmma_wait<0>();
    }
    if (producer) mbarrier_wait(empty(), 0);
  };
  const LaunchShape shape{.blocks = 2, .threads = 160, .shared_bytes = shared_bytes, .cluster_size = 2};
  check_twins("tma_load .* races with the wgmma", shape, [&](bool wrong) { pipeline(wrong, 2); });
  check_twins("tma_load .* races with the (wgmma|tma_load) of block 1", shape,
              [&](bool wrong) { pipeline(false, wrong ? 1 : 2); });
}

TEST_CASE("a stage that a warp has loaded from is released after a fence") {
  const Tile tile;
  const auto refill = [&](bool wrong, const auto& load) {
    set_up_mbarriers({full(), empty()});
    if (thread_index() >= warp_size) {
      if (!elect_one()) return;
      mbarrier_wait(empty(), 0);
      mbarrier_arrive_expecting(full(), Tile::bytes);
      tma_load(shared(0), tile.map, {0, 0}, full());
      mbarrier_wait(full(), 0);
      return;
    }
    load();
    if (!wrong) fence_for_tma();
    sync_warp();
    if (thread_index() == 0) mbarrier_arrive(empty(), 0);
  };
  const LaunchShape two_warps{.threads = 2 * warp_size, .shared_bytes = shared_bytes};
  check_twins("missing fence_for_tma: tma_load .* may overtake the load_shared", two_warps,
              [&](bool wrong) { refill(wrong, [] { load_shared<int>(own_chunk()); }); });
  check_twins("missing fence_for_tma: tma_load .* may overtake the ldmatrix", two_warps,
              [&](bool wrong) { refill(wrong, [] { ldmatrix<false>(own_chunk()); }); });
}

TEST_CASE("a TMA store has a fence before it and a wait after it") {
  Tile tile;
  struct Steps {
    bool fence_before_barrier = true;
    bool wait = true;
    bool reuse_after_barrier = true;
  };
  const auto store = [&](Steps steps, bool reuse) {
    store_shared(own_chunk(), 1);
    if (steps.fence_before_barrier || thread_index() != 7) fence_for_tma();
    sync_group(1, warpgroup_size);
    fence_for_tma();
    if (thread_index() == 0) {
      tma_store(tile.map, {0, 0}, shared(0));
      tma_store_commit();
      steps.wait ? tma_store_wait<0>() : tma_store_wait<1>();
    }
    if (steps.reuse_after_barrier) sync_group(1, warpgroup_size);
    if (reuse) store_shared(own_chunk(), 2);
  };
  check_twins("missing fence_for_tma: tma_store at shared address 0x470 .* thread 7", one_warpgroup,
              [&](bool wrong) { store({.fence_before_barrier = !wrong}, false); });
  check_twins("exits with a TMA store pending", one_warpgroup,
              [&](bool wrong) { store({.wait = !wrong}, false); });
  check_twins("missing wait: store_shared .* races with the tma_store", one_warpgroup,
              [&](bool wrong) { store({.wait = !wrong}, true); });
  check_twins("missing barrier", one_warpgroup,
              [&](bool wrong) { store({.reuse_after_barrier = !wrong}, true); });
}

TEST_CASE("wgmma keeps its operands and sums until the wait") {
  SECTION("an A in registers is left alone") {
    check_twins("missing wait: A's registers", one_warpgroup, [](bool wrong) {
      std::array<float, 32> sums{};
      Registers<4> a{};
      wgmma_fence();
      wgmma<64, float>(sums, a, shared_base() / 16 | std::uint64_t{1024 / 16} << 32 | std::uint64_t{1} << 62,
                       false);
      wgmma_commit();
      if (!wrong) wgmma_wait<0>();
      a[3] = 1;
      wgmma_wait<0>();
    });
  }
  SECTION("stores to its operands are fenced") {
    check_twins("missing fence_for_tma: wgmma", one_warpgroup, [](bool wrong) {
      std::array<float, 8> sums{};
      store_shared(own_chunk(), 0);
      if (!wrong) fence_for_tma();
      sync_block();
      start_multiplying(sums);
      wgmma_wait<0>();
    });
  }
  SECTION("its operands are not overwritten") {
    check_twins("missing (wait|barrier): store_shared .* races with the wgmma", one_warpgroup,
                [](bool wrong) {
                  std::array<float, 8> sums{};
                  start_multiplying(sums);
                  if (!wrong) wgmma_wait<0>();
                  sync_block();
                  store_shared(own_chunk(), 0);
                  wgmma_wait<0>();
                });
  }
  SECTION("its sums are not overwritten") {
    check_twins("sum 3 was written while a wgmma on it was pending", one_warpgroup, [](bool wrong) {
      std::array<float, 8> sums{};
      start_multiplying(sums);
      if (!wrong) wgmma_wait<0>();
      sums[3] = 0;
      wgmma_wait<0>();
    });
  }
  SECTION("its sums are NaN until the last group that uses them is done") {
    const sim::ScopedSettings hopper({});
    std::array<float, 2> seen{};
    CHECK(complaint(one_warpgroup, [&] {
            for (int i = thread_index(); i < Tile::bytes / 4; i += warpgroup_size)
              store_shared(shared(4 * i), 0x3c003c00);
            fence_for_tma();
            sync_block();
            std::array<float, 8> sums{};
            start_multiplying(sums);
            multiply_tile(sums, true);
            wgmma_commit();
            wgmma_wait<1>();
            seen[0] = sums[0];
            wgmma_wait<0>();
            seen[1] = sums[0];
          }).empty());
    CHECK(std::isnan(seen[0]));
    CHECK(seen[1] == 32);
  }
  SECTION("and the thread does not exit") {
    check_twins("exits with a wgmma pending", one_warpgroup, [](bool wrong) {
      std::array<float, 8> sums{};
      start_multiplying(sums);
      wrong ? wgmma_wait<1>() : wgmma_wait<0>();
    });
  }
}

TEST_CASE("wgmma is issued by a whole warpgroup, after a fence") {
  const auto multiply = [](bool fence, bool accumulate) {
    std::array<float, 8> sums{};
    if (fence) wgmma_fence();
    multiply_tile(sums, accumulate);
    wgmma_commit();
    wgmma_wait<0>();
  };
  check_twins("missing wgmma_fence", one_warpgroup, [&](bool wrong) { multiply(!wrong, false); });
  check_twins("divergent warp:", one_warpgroup,
              [&](bool wrong) { multiply(true, wrong && thread_index() == 3); });
  check_twins("divergent warpgroup", one_warpgroup,
              [&](bool wrong) { multiply(true, wrong && thread_index() >= 96); });
  check_twins("needs a whole warpgroup", {.threads = 160, .shared_bytes = shared_bytes}, [&](bool wrong) {
    if (wrong || thread_index() < warpgroup_size) multiply(true, false);
  });
}

}  // namespace tgblas::isa::test
