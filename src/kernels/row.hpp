// A row of the kernel table: a compiled kernel, as data.
#pragma once

#include <span>

#include "core/problem.hpp"
#include "isa/driver.hpp"
#include "kernels/config.hpp"

namespace tgblas {

// How the tiles of one problem are dealt to blocks.
struct Schedule {
  Shape cluster;             // blocks that share their loads, along m and n, or their sums, along k
  int blocks = 0;            // fewer than there are tiles only for a persistent kernel
  int band = 1;              // see BlockOrder
  int splits = 1;            // of K. Each goes to a matrix of its own in the workspace; see split_k/
  bool shares_chip = false;  // with other kernels, for which SMs must be left free
  int stages = 0;            // of a skinny hopper block, or a packed tiny one
  int portion_bytes = 0;     // of a tiny block, or of each of its stages
  int blocks_ahead = 0;      // whose operands a tiny block asks L2 for

  constexpr bool operator==(const Schedule&) const = default;
};

// In a longer sum, the tensor cores' drift would stand out from the rounding of the types.
constexpr int longest_unnoticed_sum(const Problem& problem) {
  const bool keeps_24_bits = problem.output == DataType::f32 && problem.compute == Compute::f32;
  return keeps_24_bits ? longest_tensor_core_sum : 32 * longest_tensor_core_sum;
}

constexpr bool drift_would_show(const Problem& problem) { return problem.k > longest_unnoticed_sum(problem); }

// As many as fit in a kernel's 4 KiB of arguments.
inline constexpr int groups_per_launch = 16;

struct KernelRow {
  GemmConfig config;
  int threads = 0;
  int shared_bytes = 0;
  int alignment_bytes = 0;    // needed of the addresses and pitches of A and B
  bool bounds_drift = false;  // see common/drift.hpp
  isa::KernelEntry (*entry)() = nullptr;
  MaybeError (*launch)(const KernelRow&, const Problem&, const Schedule&, isa::Stream) = nullptr;

  // A grouped kernel has this in place of `launch`.
  MaybeError (*launch_groups)(const KernelRow&, std::span<const Problem>, isa::Stream) = nullptr;
};

}  // namespace tgblas
