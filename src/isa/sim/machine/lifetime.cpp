#include "lifetime.hpp"

#include <algorithm>

#include "banks.hpp"
#include "barrier.hpp"
#include "shared_memory.hpp"
#include "violation.hpp"

namespace tgblas::isa::sim {
namespace {

constexpr int warps_per_warpgroup = warpgroup_size / warp_size;

// Kept between launches, because it is slow to allocate.
SharedMemory& shared_memory_of_rank(int rank) {
  static auto& memories = *new std::array<SharedMemory, max_cluster_size>;
  return memories.at(rank);
}

// The most that ptxas can give each thread of a block that has the SM to itself.
int registers_at_launch(int threads) { return std::min(256, 64 * 1024 / threads / 8 * 8); }

void check_nothing_can_still_arrive(const Thread& last) {
  const Block& block = *last.block;
  const auto is_awaited = [&](Stamp stamp) {
    return std::ranges::any_of(block.threads, [&](const Thread& thread) { return thread.is_after(stamp); });
  };
  for (const auto& [address, barrier] : block.mbarriers) {
    if (!barrier.counted.empty() || !barrier.undelivered.empty()) {
      fail(last, "missing wait: the block exits with a TMA load pending on mbarrier ", Hex{address});
    }
    if (barrier.latest_send && !is_awaited(*barrier.latest_send)) {
      fail(last, "the block may have exited before a send_to_block: nothing waits on mbarrier ",
           Hex{address});
    }
  }
  for (const auto& [actor, time] : block.remote_arrivals) {
    if (!is_awaited({actor, time})) {
      fail(last, "the block may have exited before the mbarrier_arrive of ", describe(*last.cluster, actor),
           ": nothing here waits for it");
    }
  }
}

void check_warpgroups_agreed(const Block& block) {
  for (std::size_t index = 0; index < block.warps.size(); ++index) {
    const Warp& warp = block.warps[index];
    if (warp.wgmma_digest != block.warps[index - index % warps_per_warpgroup].wgmma_digest) {
      fail(warp.lanes.front(), "divergent warpgroup: its warps issued different wgmma instructions");
    }
  }
}

}  // namespace

void create_cluster(Cluster& cluster, Grid& grid, int first_block) {
  const auto threads = static_cast<std::size_t>(grid.shape.threads);
  const std::size_t warps = threads / warp_size;
  cluster.grid = &grid;
  cluster.blocks.resize(grid.shape.cluster_size);
  cluster.warps.resize(cluster.blocks.size() * warps);
  cluster.threads.resize(cluster.blocks.size() * threads);
  cluster.live_threads = static_cast<int>(cluster.threads.size());
  cluster.actors = static_cast<Actor>(cluster.threads.size() + cluster.warps.size());

  for (int rank = 0; rank < grid.shape.cluster_size; ++rank) {
    Block& block = cluster.blocks[rank];
    block.index = first_block + rank;
    block.rank = rank;
    block.threads = std::span(cluster.threads).subspan(rank * threads, threads);
    block.warps = std::span(cluster.warps).subspan(rank * warps, warps);
    block.live_threads = grid.shape.threads;
    block.shared = &shared_memory_of_rank(rank);
    block.shared->reset(grid.shape.shared_bytes);
  }
  for (std::size_t index = 0; index < cluster.warps.size(); ++index) {
    cluster.warps[index].lanes = std::span(cluster.threads).subspan(index * warp_size, warp_size);
    cluster.warps[index].registers = registers_at_launch(grid.shape.threads);
  }
  const auto knows_nothing = std::make_shared<const Clock>();
  for (std::size_t index = 0; index < cluster.threads.size(); ++index) {
    Thread& thread = cluster.threads[index];
    thread.cluster = &cluster;
    thread.block = &cluster.blocks[index / threads];
    thread.warp = &cluster.warps[index / warp_size];
    thread.index = static_cast<int>(index % threads);
    thread.actor = static_cast<Actor>(index);
    thread.warp_actor = static_cast<Actor>(cluster.threads.size() + index / warp_size);
    thread.clock = knows_nothing;
    thread.prior_grid_done = !grid.shape.dependent;
  }
}

void exit_thread(Thread& thread) {
  if (!thread.tma_stores.empty()) fail(thread, "missing wait: the thread exits with a TMA store pending");
  if (!thread.warp->wgmmas.empty()) fail(thread, "missing wait: the thread exits with a wgmma pending");
  Block& block = *thread.block;
  thread.exited = true;
  --block.live_threads;
  --thread.cluster->live_threads;
  if (thread.cluster_arrivals > thread.cluster->meetings) --thread.cluster->arrived;
  if (block.live_threads == 0) {
    check_nothing_can_still_arrive(thread);
    check_warpgroups_agreed(block);
    for (Warp& warp : block.warps) count_noted_accesses(warp);
  }
  // These two barriers do not wait for threads that have exited.
  open_if_complete(block, block.barriers[0]);
  open_if_complete(*thread.cluster);
}

}  // namespace tgblas::isa::sim
