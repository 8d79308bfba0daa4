// Vector clocks, which say whether one access is ordered before another. They follow the kernel's
// barriers, not the order in which the simulator happened to run, so a race shows under every seed.
#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <memory>
#include <vector>

namespace tgblas::isa::sim {

// Whoever accesses shared memory: a thread, a warp acting as one, or the TMA loads of an mbarrier.
using Actor = std::uint16_t;

// One counter for the cluster. It advances whenever an actor lets others know of its accesses.
using Time = std::uint32_t;

// The time of an asynchronous access until it is waited for. No clock reaches it.
inline constexpr Time unfinished = std::numeric_limits<Time>::max();

struct Stamp {
  Actor actor = 0;
  Time time = 0;
};

// For each actor, the time up to which its accesses are known to be over.
class Clock {
 public:
  [[nodiscard]] bool covers(Stamp stamp) const {
    return stamp.actor < times_.size() && stamp.time <= times_[stamp.actor];
  }

  void add(Stamp stamp) {
    if (stamp.actor >= times_.size()) times_.resize(stamp.actor + 1U);
    times_[stamp.actor] = stamp.time;
  }

  void merge(const Clock& other) {
    if (other.times_.size() > times_.size()) times_.resize(other.times_.size());
    std::transform(other.times_.begin(), other.times_.end(), times_.begin(), times_.begin(),
                   [](Time theirs, Time ours) { return std::max(theirs, ours); });
  }

 private:
  std::vector<Time> times_;
};

// Threads that passed the same barriers share one clock, so most merges can be skipped.
using SharedClock = std::shared_ptr<const Clock>;

// What the threads that arrive at a barrier know between them.
class ClockSum {
 public:
  void add(Stamp stamp) { sum_.add(stamp); }

  void merge(const SharedClock& clock) {
    if (clock == last_merged_) return;
    sum_.merge(*clock);
    last_merged_ = clock;
  }

  [[nodiscard]] SharedClock snapshot() const { return std::make_shared<const Clock>(sum_); }

 private:
  Clock sum_;
  SharedClock last_merged_;
};

}  // namespace tgblas::isa::sim
