// Several batches of different sizes in one launch. A block finds its group, and is then an
// ordinary block of the lockstep kernel.
#pragma once

#include "kernels/common/lockstep_kernel.hpp"

namespace tgblas {

struct GroupedArguments {
  std::array<PlainArguments, groups_per_launch> groups;
};
static_assert(sizeof(GroupedArguments) <= 4096);

template <GemmConfig config, class Warp>
struct GroupedKernel {
  using Arguments = GroupedArguments;
  static constexpr int threads = LockstepKernel<config, Warp>::threads;
  static constexpr int blocks_per_sm = config.blocks_per_sm;

  static TG_DEVICE void run(const GroupedArguments& arguments) {
    int group = 0;
    int block = isa::block_index();
    TG_NO_UNROLL
    for (; block >= arguments.groups[group].order.count(); ++group)
      block -= arguments.groups[group].order.count();
    LockstepKernel<config, Warp>::run(arguments.groups[group], FusionArguments{}, block);
  }
};

}  // namespace tgblas
