// The stages of a gathering block, which have one state more. There are no clusters.
#pragma once

#include "kernels/hopper/pipeline.hpp"

namespace tgblas {

// A stage has `landed` when the copies of one warpgroup have all arrived. It is full when a second
// has realigned them.
template <int stages, int stage_bytes>
class GatheringPipeline : public Pipeline<stages, stage_bytes> {
  using Base = Pipeline<stages, stage_bytes>;
  static constexpr int warps = warpgroup_size / warp_size;

 public:
  static constexpr int barrier_bytes = Base::barrier_bytes + stages * 8;

  using Base::Base;

  TG_DEVICE void initialise(int consumer_warps) const {
    TG_UNROLL
    for (int stage = 0; stage < stages; ++stage) isa::mbarrier_init(landed(stage), warps);
    Base::initialise(consumer_warps, warps);
  }

  // Copying warp: waits for the stage to be empty, and gives the barrier at which it arrives once.
  [[nodiscard]] TG_DEVICE isa::SharedAddress acquire_for_copies() const {
    this->wait_until_empty();
    return landed(this->index());
  }

  // A thread that stands in for all those warps: the same, but the stage is full at its arrival.
  [[nodiscard]] TG_DEVICE isa::SharedAddress acquire_for_all() const {
    this->wait_until_empty();
    TG_UNROLL
    for (int other = 1; other < warps; ++other) isa::mbarrier_arrive_expecting(this->full(this->index()), 0);
    return this->full(this->index());
  }

  // Realigning warp.
  TG_DEVICE void wait_until_landed() const { isa::mbarrier_wait(landed(this->index()), this->parity()); }

  TG_DEVICE void declare_full() const {
    isa::sync_warp();
    if (isa::elect_one()) isa::mbarrier_arrive_expecting(this->full(this->index()), 0);
  }

 private:
  [[nodiscard]] TG_DEVICE isa::SharedAddress landed(int stage) const {
    return this->full(2 * stages + stage);
  }
};

}  // namespace tgblas
