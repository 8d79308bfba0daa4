// The plans of a context's recent calls. A search takes a microsecond or two, which is still a fifth of a
// call.
#pragma once

#include <array>
#include <atomic>

#include "select/choose.hpp"

namespace tgblas {

// All that a plan depends on, given the device.
struct PlanKey {
  Problem problem;  // with stand-ins for its pointers, which keep only their alignment and whether beta is 0
  int sm_count_target = 0;
  std::int64_t workspace_bytes = 0;
  std::int64_t own_scratch_bytes = 0;

  bool operator==(const PlanKey&) const = default;
};

Problem without_addresses(const Problem& original);

// No thread ever waits for another: one that finds a slot in use searches for itself.
class RecentPlans {
 public:
  // `search` must be a pure function of the key.
  template <class Search>
  std::optional<Plan> find(const PlanKey& key, const Search& search) {
    Slot& slot = slots_[index_of(key.problem)];
    // A new shape's slot is in no cache. Its lines then arrive during the search.
    for (std::size_t line = 0; line < sizeof(Slot); line += alignof(Slot))
      __builtin_prefetch(reinterpret_cast<const char*>(&slot) + line, 1);
    if (slot.in_use.test_and_set(std::memory_order_acquire)) return search();
    if (slot.key != key) {
      slot.plan = search();
      slot.key = key;
    }
    const std::optional<Plan> plan = slot.plan;
    slot.in_use.clear(std::memory_order_release);
    return plan;
  }

 private:
  static constexpr int index_bits = 8;

  struct alignas(64) Slot {
    std::atomic_flag in_use;
    PlanKey key;  // No call has the first one, whose m is 0.
    std::optional<Plan> plan;
  };

  static std::size_t index_of(const Problem& problem);

  std::array<Slot, std::size_t{1} << index_bits> slots_;
};

}  // namespace tgblas
