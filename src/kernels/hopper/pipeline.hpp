// The stages between a block's producer and its consumers, and the mbarriers that guard them.
#pragma once

#include "isa.hpp"

namespace tgblas {

// A stage is `full` when TMA has brought all its bytes. It is `empty` when every consumer warp of
// the whole cluster has released it, since a producer's multicast writes into other blocks too.
//
// Each thread keeps its own position, and all go round the stages in the same order.
template <int stages, int stage_bytes>
class Pipeline {
 public:
  static constexpr int barrier_bytes = 2 * stages * 8;

  TG_DEVICE Pipeline(isa::SharedAddress first_stage, isa::SharedAddress barriers, int cluster_size)
      : first_stage_(first_stage), barriers_(barriers), cluster_size_(cluster_size) {}

  // By one thread, before the cluster meets.
  TG_DEVICE void initialise(int consumer_warps, int producers = 1) const {
    TG_UNROLL
    for (int stage = 0; stage < stages; ++stage) {
      isa::mbarrier_init(full(stage), producers);
      isa::mbarrier_init(empty(stage), consumer_warps * cluster_size_);
    }
    isa::mbarrier_publish();
  }

  [[nodiscard]] TG_DEVICE isa::SharedAddress stage() const { return first_stage_ + index_ * stage_bytes; }

  TG_DEVICE void advance() {
    if (++index_ == stages) {
      index_ = 0;
      parity_ ^= 1;
    }
  }

  // Producer: waits for the stage to be empty, and gives the barrier for the copies into it.
  [[nodiscard]] TG_DEVICE isa::SharedAddress acquire(int bytes = stage_bytes) const {
    wait_until_empty();
    isa::mbarrier_arrive_expecting(full(index_), bytes);
    return full(index_);
  }

  // Producer: keeps the block alive until no other block will arrive at its barriers.
  TG_DEVICE void outlive_consumers() {
    if (cluster_size_ == 1) return;
    TG_NO_UNROLL
    for (int stage = 0; stage < stages; ++stage) {
      wait_until_empty();
      advance();
    }
  }

  // Consumer.
  TG_DEVICE void wait_until_full() const { isa::mbarrier_wait(full(index_), parity_); }

  // Consumer warp: hands back the stage before this one. Lane r tells block r.
  TG_DEVICE void release_previous() const {
    const int lane = isa::thread_index() % warp_size;
    if (lane < cluster_size_) isa::mbarrier_arrive(empty((index_ == 0 ? stages : index_) - 1), lane);
  }

  // The same, for a warp that has read the stage with loads of its own. An arrival does not wait for those,
  // and on an H200 TMA has overwritten a stage before they read it.
  TG_DEVICE void release_previous_after_loads() const {
    isa::fence_for_tma();
    isa::sync_warp();
    release_previous();
  }

 protected:
  [[nodiscard]] TG_DEVICE int index() const { return index_; }
  [[nodiscard]] TG_DEVICE int parity() const { return parity_; }
  [[nodiscard]] TG_DEVICE isa::SharedAddress full(int stage) const { return barriers_ + 8 * stage; }
  [[nodiscard]] TG_DEVICE isa::SharedAddress empty(int stage) const { return full(stages + stage); }

  // For the round before, which on the first round returns at once.
  TG_DEVICE void wait_until_empty() const { isa::mbarrier_wait(empty(index_), parity_ ^ 1); }

 private:
  isa::SharedAddress first_stage_;
  isa::SharedAddress barriers_;
  int cluster_size_;
  int index_ = 0;
  int parity_ = 0;
};

}  // namespace tgblas
