// The plans of a context's recent calls. A search takes a microsecond or two, which is still a fifth of a
// call.
#pragma once

#include "core/recent.hpp"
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

class RecentPlans {
 public:
  // `search` must be a pure function of the key.
  template <class Search>
  std::optional<Plan> find(const PlanKey& key, const Search& search) {
    const std::uint64_t hash = hash_of_shape(key.problem);
    std::optional<Plan> plan;
    if (plans_.recall(hash, key, plan)) return plan;
    plan = search();
    plans_.keep(hash, key, plan);
    return plan;
  }

 private:
  static std::uint64_t hash_of_shape(const Problem& problem);

  Recent<PlanKey, std::optional<Plan>, 8> plans_;  // No call has the default key, whose m is 0.
};

}  // namespace tgblas
