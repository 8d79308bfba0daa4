// The host's side of the lockstep kernel, plain and grouped.
#pragma once

#include <limits>

#include "kernels/common/entry.hpp"
#include "kernels/common/grouped_kernel.hpp"

namespace tgblas {

inline MaybeError launch_lockstep(const KernelRow& row, const Problem& problem, const Schedule& schedule,
                                  isa::Stream stream) {
  const GemmArguments arguments = gemm_arguments(row.config, problem, schedule);
  return isa::launch(row.entry(),
                     {.blocks = schedule.blocks, .threads = row.threads, .shared_bytes = row.shared_bytes},
                     &arguments, stream);
}

inline MaybeError launch_grouped(const KernelRow& row, std::span<const Problem> groups, isa::Stream stream) {
  const Shape& tile = row.config.tile;
  GroupedArguments arguments;
  std::int64_t blocks = 0;
  for (std::size_t i = 0; i < groups.size(); ++i) {
    const Problem& group = groups[i];
    const std::int64_t tiles =
        ceil_div<std::int64_t>(group.m, tile.m) * ceil_div<std::int64_t>(group.n, tile.n);
    if (tiles > (std::numeric_limits<int>::max() - blocks) / group.batch) {
      return Error{ErrorKind::not_supported, "the groups have more than 2^31 tiles"};
    }
    blocks += tiles * group.batch;
    arguments.groups.at(i) = plain_arguments(row.config, group, {.cluster = {}, .band = 16});
  }
  return isa::launch(
      row.entry(),
      {.blocks = static_cast<int>(blocks), .threads = row.threads, .shared_bytes = row.shared_bytes},
      &arguments, stream);
}

constexpr GemmConfig for_groups(GemmConfig config) {
  config.grouped = true;
  return config;
}

// A family's row, for a config of either kind.
template <GemmConfig config, class Warp>
constexpr KernelRow lockstep_row() {
  using Kernel = LockstepKernel<config, Warp>;
  KernelRow row{.config = config,
                .threads = Kernel::threads,
                .shared_bytes = Kernel::shared_bytes,
                .alignment_bytes = config.needs_alignment ? 16 : size_of(config.input),
                .bounds_drift = Kernel::bounds_drift};
  if constexpr (config.grouped) {
    row.entry = gemm_entry<config, GroupedKernel<config, Warp>>();
    row.launch_groups = launch_grouped;
  } else {
    row.entry = gemm_entry<config, Kernel>();
    row.launch = launch_lockstep;
  }
  return row;
}

}  // namespace tgblas
