// The host's side of the TMA-fed kernel.
#pragma once

#include "kernels/common/entry.hpp"
#include "kernels/common/tma_fed_config.hpp"
#include "kernels/common/tma_fed_kernel.hpp"

namespace tgblas {

template <class Warp>
MaybeError launch_tma_fed(const KernelRow& row, const Problem& problem, const Schedule& schedule,
                          isa::Stream stream) {
  using LayoutA = typename Warp::LayoutA;
  using LayoutB = typename Warp::LayoutB;
  TmaFedArguments arguments{.gemm = gemm_arguments(row.config, problem, schedule)};
  const GemmArguments& gemm = arguments.gemm;
  // Without a product there may be no operands to describe.
  if (problem.k > 0) {
    if (auto error = TmaTileIterator<LayoutA>::describe(gemm.a, LayoutA::lines, arguments.a,
                                                        gemm.order.layers, gemm.layers.a_bytes))
      return error;
    if (auto error = TmaTileIterator<LayoutB>::describe(gemm.b, LayoutB::lines, arguments.b,
                                                        gemm.order.layers, gemm.layers.b_bytes))
      return error;
  }
  // Not dependent: blocks that start early crowd onto the first SMs to come free.
  return isa::launch(row.entry(),
                     {.blocks = schedule.blocks, .threads = row.threads, .shared_bytes = row.shared_bytes},
                     &arguments, stream);
}

template <GemmConfig config, class Warp>
constexpr KernelRow tma_fed_row() {
  static_assert(is_tma_fed(config));
  using Kernel = TmaFedKernel<config, Warp>;
  return {.config = config,
          .threads = Kernel::threads,
          .shared_bytes = Kernel::shared_bytes,
          .alignment_bytes = tma_alignment_bytes,
          .entry = gemm_entry<config, Kernel>(),
          .launch = launch_tma_fed<Warp>};
}

}  // namespace tgblas
