// Problem + device -> Plan. Pure: no CUDA, no settings, no state.
#pragma once

#include <optional>
#include <string_view>

#include "core/device.hpp"
#include "core/problem.hpp"
#include "kernels/repack/repack.hpp"
#include "kernels/table.hpp"

namespace tgblas {

struct Costs;

struct Plan {
  const Kernel* kernel = nullptr;
  Schedule schedule;
  Repack repack{};
  double cycles = 0;    // as estimated
  bool drifts = false;  // more than cuBLAS would; see kernels/common/drift.hpp
};

struct Preferences {
  int sm_count_target = 0;           // 0 means all
  std::int64_t workspace_bytes = 0;  // that a plan may use, for copies of A and B and to split K
  std::string_view kernel{};         // a pattern for matches(). It may name rows meant for older chips
  bool batch_invariant = false;      // a column of C gets the same bits whatever n and the batch are
  const Costs* costs = nullptr;      // in place of the fitted ones, for the tool that fits them
};

// The plan that the cost model expects to be fastest, or nothing if no row takes the problem.
// The problem has passed its checks, and m and n are above 0.
std::optional<Plan> choose(const Problem& problem, const DeviceFacts& device, const Preferences& preferences);

// The same, among the plans that read A and B where they lie.
std::optional<Plan> choose_in_place(const Problem& problem, const DeviceFacts& device,
                                    const Preferences& preferences);

// A row that computes several problems in one launch. They have pointer arrays and host scalars,
// and share `sample`'s types and ops. Null if there is none.
const Kernel* choose_for_groups(const Problem& sample, const DeviceFacts& device,
                                const Preferences& preferences);

}  // namespace tgblas
