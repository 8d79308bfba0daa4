// The buffers through which a warpgroup's slices leave for global memory.
#pragma once

#include "epilogue/team.hpp"
#include "iterator/regular_tile_iterator.hpp"
#include "iterator/slice_iterator.hpp"

namespace tgblas {

// The current buffer is always free to be written.
template <int buffers>
class SliceRing : public StageRing<buffers, slice_bytes> {
  static_assert(buffers >= 2);

 public:
  TG_DEVICE explicit SliceRing(EpilogueTeam team)
      : StageRing<buffers, slice_bytes>(team.staging),
        barrier_(team.barrier),
        in_first_warp_(isa::broadcast(team.thread) == 0) {}

  // After this, the buffer is written and the next one is free. All wait, which saves a branch.
  TG_DEVICE void meet() const {
    isa::tma_store_wait<buffers - 2>();
    isa::sync_group(barrier_, warpgroup_size);
  }

  // One thread calls `store_async` with the buffer, which the warpgroup has just written.
  template <class Store>
  TG_DEVICE void send(const Store& store_async) {
    isa::fence_for_tma();
    meet();
    if (in_first_warp_ && isa::elect_one()) store_async(this->stage());
    this->advance();
  }

  // Shared memory must outlive TMA's reads.
  static TG_DEVICE void drain() { isa::tma_store_wait<0>(); }

 private:
  int barrier_;
  bool in_first_warp_;
};

}  // namespace tgblas
