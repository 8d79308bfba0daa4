// The queue behind each commit and wait pair: cp.async, TMA stores and wgmma.
#pragma once

#include <vector>

namespace tgblas::isa::sim {

template <class Operation>
class CommitGroups {
 public:
  void add(const Operation& operation) { queue_.push_back({operation, committed_}); }
  void commit() { ++committed_; }
  [[nodiscard]] bool empty() const { return queue_.empty(); }

  // Calls `finish` on the operations of all but the newest `pending` groups, oldest first.
  template <class Finish>
  void wait(int pending, Finish finish) {
    auto next = queue_.begin();
    for (; next != queue_.end() && next->group < committed_ - pending; ++next) finish(next->operation);
    queue_.erase(queue_.begin(), next);
  }

 private:
  struct Member {
    Operation operation;
    int group;
  };

  std::vector<Member> queue_;
  int committed_ = 0;
};

}  // namespace tgblas::isa::sim
