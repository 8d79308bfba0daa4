// The stages between a skinny_hopper block's producer and its consumers.
#pragma once

#include "isa.hpp"

namespace tgblas {

// The launch chooses how many stages there are. A short part of K takes few, which leaves room on
// the SM for more blocks. No other block writes here, and a stage is handed back as soon as it is read.
template <int stage_bytes>
class StageQueue {
 public:
  static constexpr int bytes_for(int stages) { return stages * (stage_bytes + 16); }

  TG_DEVICE explicit StageQueue(int stages) : stages_(stages) {}

  // By one thread, before the block meets.
  TG_DEVICE void initialise(int consumer_warps) const {
    TG_NO_UNROLL
    for (int stage = 0; stage < stages_; ++stage) {
      isa::mbarrier_init(full(stage), 1);
      isa::mbarrier_init(empty(stage), consumer_warps);
    }
    isa::mbarrier_publish();
  }

  [[nodiscard]] TG_DEVICE isa::SharedAddress stage() const {
    return isa::shared_base() + index_ * stage_bytes;
  }

  TG_DEVICE void advance() {
    if (++index_ == stages_) {
      index_ = 0;
      ++round_;
    }
  }

  // Producer: waits for the stage to be empty, and gives the barrier for copies of `bytes` into it.
  [[nodiscard]] TG_DEVICE isa::SharedAddress acquire(int bytes) const {
    if (round_ > 0) isa::mbarrier_wait(empty(index_), (round_ - 1) & 1);
    isa::mbarrier_arrive_expecting(full(index_), bytes);
    return full(index_);
  }

  // Consumer warp.
  TG_DEVICE void wait_until_full() const { isa::mbarrier_wait(full(index_), round_ & 1); }
  TG_DEVICE void release() const {
    if (isa::elect_one()) isa::mbarrier_arrive_expecting(empty(index_), 0);
  }

 private:
  [[nodiscard]] TG_DEVICE isa::SharedAddress full(int stage) const {
    return isa::shared_base() + stages_ * stage_bytes + stage * 16;
  }
  [[nodiscard]] TG_DEVICE isa::SharedAddress empty(int stage) const { return full(stage) + 8; }

  int stages_;
  int index_ = 0;
  int round_ = 0;
};

}  // namespace tgblas
