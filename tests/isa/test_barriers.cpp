// The simulator catches races between threads, and barriers that never open.
#include "twins.hpp"

namespace tgblas::isa::test {
namespace {

constexpr LaunchShape two_warps{.threads = 64, .shared_bytes = 1024};
constexpr LaunchShape two_blocks{.blocks = 2, .shared_bytes = 1024, .cluster_size = 2};

SharedAddress own_word() { return shared(4 * thread_index()); }
SharedAddress word_of(int thread) { return shared(4 * thread); }

}  // namespace

TEST_CASE("a read after another thread's write needs a barrier") {
  for (const int distance : {1, 32}) {
    check_twins("missing barrier", two_warps, [&](bool wrong) {
      store_shared(own_word(), 1);
      if (!wrong) sync_block();
      load_shared<int>(word_of(thread_index() ^ distance));
    });
  }
}

TEST_CASE("a write after another thread's read needs a barrier") {
  check_twins("missing barrier", two_warps, [](bool wrong) {
    for (int round = 0; round < 2; ++round) {
      store_shared(own_word(), round);
      sync_block();
      load_shared<int>(word_of(thread_index() ^ 32));
      if (!wrong) sync_block();
    }
  });
}

TEST_CASE("a write waits for every reader, not only the last") {
  check_twins("missing barrier", {.threads = 96, .shared_bytes = 16}, [](bool wrong) {
    load_shared<int>(shared(0));
    if (thread_index() < 64 || !wrong) sync_group(1, wrong ? 64 : 96);
    if (thread_index() == 0) store_shared(shared(0), 1);
  });
}

TEST_CASE("two writes race only if they share a byte") {
  check_twins("missing barrier: store_shared .* races with the store_shared", two_warps, [](bool wrong) {
    store_shared(shared(wrong ? thread_index() / 2 : thread_index()), std::uint8_t{1});
  });
}

TEST_CASE("a complaint names the address and both threads") {
  check_twins(
      "block 1, thread 40: missing barrier: load_shared at shared address 0x40c races with the "
      "store_shared of block 1, thread 3|"
      "block 1, thread 3: missing barrier: store_shared at shared address 0x40c races with the "
      "load_shared of block 1, thread 40",
      {.blocks = 2, .threads = 64, .shared_bytes = 16}, [](bool wrong) {
        if (thread_index() == 3) store_shared(word_of(3), 1);
        if (!wrong || block_index() == 0) sync_block();
        if (thread_index() == 40) load_shared<int>(word_of(3));
      });
}

TEST_CASE("a named barrier orders only those who meet at it") {
  check_twins("missing barrier", {.threads = 128, .shared_bytes = 512}, [](bool wrong) {
    store_shared(own_word(), 1);
    sync_group(1 + thread_index() / 64, 64);
    load_shared<int>(word_of(thread_index() ^ (wrong ? 64 : 32)));
  });
}

TEST_CASE("order carries over from one barrier to the next") {
  check_twins("missing barrier", {.threads = 96, .shared_bytes = 16}, [](bool wrong) {
    const int warp = thread_index() / warp_size;
    if (thread_index() == 0 && !wrong) store_shared(shared(0), 1);
    if (warp <= 1) sync_group(1, 64);
    if (thread_index() == 0 && wrong) store_shared(shared(0), 1);
    if (warp >= 1) sync_group(2, 64);
    if (warp == 2) load_shared<int>(shared(0));
  });
}

TEST_CASE("ldmatrix and stmatrix race like any other access") {
  check_twins("missing barrier.*ldmatrix", two_warps, [](bool wrong) {
    stmatrix_transposed(shared(16 * thread_index()), {});
    if (!wrong) sync_block();
    ldmatrix<false>(shared(16 * (thread_index() ^ 32)));
  });
}

TEST_CASE("sync_cluster does not order plain accesses") {
  check_twins("missing barrier", two_warps, [](bool wrong) {
    store_shared(own_word(), 1);
    wrong ? sync_cluster() : sync_block();
    load_shared<int>(word_of(thread_index() ^ 32));
  });
}

TEST_CASE("an arrival at an mbarrier covers its own lane's writes only") {
  check_twins("missing barrier", two_warps, [](bool wrong) {
    const SharedAddress full = shared(512);
    set_up_mbarriers({full}, wrong ? 1 : 32);
    if (thread_index() < 32) {
      store_shared(own_word(), 1);
      if (!wrong || thread_index() == 31) mbarrier_arrive(full, 0);
    } else {
      mbarrier_wait(full, 0);
      load_shared<int>(word_of(thread_index() - 32));
    }
  });
}

TEST_CASE("an mbarrier is published before others use it") {
  for (const bool publish : {false, true}) {
    check_twins("no initialised mbarrier at 0x400", two_blocks, [&](bool wrong) {
      if (thread_index() == 0) mbarrier_init(shared(0), 1);
      if (publish || !wrong) mbarrier_publish();
      publish&& wrong ? sync_block() : sync_cluster();
      if (thread_index() == 0) mbarrier_arrive(shared(0), 1 - cluster_rank());
      mbarrier_wait(shared(0), 0);
    });
  }
}

TEST_CASE("nothing else may use the bytes of an mbarrier") {
  check_twins("store_shared at shared address 0x404 overlaps an mbarrier", two_blocks, [](bool wrong) {
    set_up_mbarriers({shared(0)});
    if (thread_index() == 0) store_shared(shared(wrong ? 4 : 8), 1);
  });
}

TEST_CASE("a block outlives the arrivals that other blocks send it") {
  for (const bool by_waiting : {false, true}) {
    check_twins("which has exited|may have exited", two_blocks, [&](bool wrong) {
      set_up_mbarriers({shared(0)});
      if (cluster_rank() == 0 && thread_index() == 0) mbarrier_arrive(shared(0), 1);
      if (wrong) return;
      if (!by_waiting) sync_cluster();
      if (by_waiting && cluster_rank() == 1) mbarrier_wait(shared(0), 0);
    });
  }
}

TEST_CASE("what another block sends is read only after its mbarrier's phase") {
  const auto send_to_block_1 = [] {
    set_up_mbarriers({shared(0)});
    if (thread_index() != 0) return false;
    cluster_rank() == 0 ? send_to_block(1, shared(16), {}, shared(0))
                        : mbarrier_arrive_expecting(shared(0), 16);
    return cluster_rank() == 1;
  };
  check_twins("races with", two_blocks, [&](bool wrong) {
    if (!send_to_block_1()) return;
    if (wrong) load_shared<int>(shared(16));
    mbarrier_wait(shared(0), 0);
    load_shared<int>(shared(16));
  });
  check_twins("which has exited|may have exited", two_blocks, [&](bool wrong) {
    if (send_to_block_1() && !wrong) mbarrier_wait(shared(0), 0);
  });
}

TEST_CASE("a thread knows another block's mbarriers only once it has waited for the cluster") {
  check_twins("no initialised mbarrier", two_blocks, [](bool wrong) {
    if (thread_index() == 0) {
      mbarrier_init(shared(0), 1);
      mbarrier_publish();
    }
    arrive_in_cluster();
    if (!wrong) wait_for_cluster();
    if (thread_index() != 0) return;
    mbarrier_arrive(shared(0), 1 - cluster_rank());
    mbarrier_wait(shared(0), 0);
  });
}

TEST_CASE("arriving in the cluster and waiting for it take turns") {
  check_twins("follows no arrival", two_blocks, [](bool wrong) {
    if (!wrong) arrive_in_cluster();
    wait_for_cluster();
  });
  check_twins("twice with no wait", two_blocks, [](bool wrong) {
    wrong ? arrive_in_cluster() : sync_cluster();
    sync_cluster();
  });
}

TEST_CASE("a deadlock is reported with who waits where") {
  SECTION("different barriers") {
    check_twins(
        "deadlock: block 0, threads 0 to 31 wait at sync_block; block 0, threads 32 to 63 wait at sync_group",
        two_warps, [](bool wrong) { wrong&& thread_index() >= 32 ? sync_group(1, 64) : sync_block(); });
  }
  SECTION("too few arrivals") {
    check_twins("deadlock.*mbarrier_wait on 0x400, which lacks 1 arrivals", two_warps, [](bool wrong) {
      set_up_mbarriers({shared(0)}, wrong ? 65 : 64);
      mbarrier_arrive(shared(0), 0);
      mbarrier_wait(shared(0), 0);
    });
  }
  SECTION("a lane that left its warp") {
    check_twins("deadlock: block 0, threads 32 to 62 wait at broadcast", two_warps, [](bool wrong) {
      if (!wrong || thread_index() != 63) broadcast(0);
    });
  }
}

TEST_CASE("the lanes of a warp run the same warp-wide instruction") {
  check_twins("divergent warp", two_warps, [](bool wrong) {
    if (wrong && thread_index() == 5) {
      elect_one();
    } else {
      broadcast(0);
    }
  });
}

TEST_CASE("sync_group takes whole warps, and one count") {
  check_twins("whole warps", two_warps, [](bool wrong) { sync_group(1, wrong ? 48 : 64); });
  check_twins("no barrier 16", two_warps, [](bool wrong) { sync_group(wrong ? 16 : 15, 64); });
  check_twins("disagrees", two_warps,
              [](bool wrong) { sync_group(1, wrong && thread_index() < 32 ? 96 : 64); });
}

TEST_CASE("warpgroups cannot claim more registers than others give up") {
  check_twins("more registers than the register file has left", {.threads = 384}, [](bool wrong) {
    if (thread_index() < warpgroup_size) {
      wrong ? give_up_registers<32>() : give_up_registers<24>();
    } else {
      claim_registers<240>();
    }
  });
  check_twins("multiple of 8", {.threads = 128},
              [](bool wrong) { wrong ? give_up_registers<28>() : give_up_registers<24>(); });
}

}  // namespace tgblas::isa::test
