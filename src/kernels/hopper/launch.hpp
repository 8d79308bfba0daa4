// The host's side of a hopper kernel: three tensor maps and a launch.
#pragma once

#include "core/alignment.hpp"
#include "kernels/common/entry.hpp"
#include "kernels/hopper/kernel.hpp"

namespace tgblas {

template <GemmConfig config>
MaybeError launch_hopper(const KernelRow& row, const Problem& problem, const Schedule& schedule,
                         isa::Stream stream) {
  using Kernel = HopperKernel<config>;
  using TilesOfA = TmaTileIterator<typename Kernel::LayoutA>;
  using TilesOfB = TmaTileIterator<typename Kernel::LayoutB>;
  using TilesOfC = TmaTileIterator<typename Kernel::Resources::FastEpilogue::Layout>;
  HopperArguments arguments{.cluster = ClusterShape::of(schedule.cluster),
                            .gemm = gemm_arguments(row.config, problem, schedule)};
  const GemmArguments& gemm = arguments.gemm;
  const int layers = gemm.order.layers;
  if (auto error = TilesOfA::describe(gemm.a, schedule.cluster.n, arguments.a, layers, gemm.layers.a_bytes))
    return error;
  if (auto error = TilesOfB::describe(gemm.b, schedule.cluster.m, arguments.b, layers, gemm.layers.b_bytes))
    return error;

  const GlobalMatrix c{gemm.c.data, gemm.c.ld * size_of(config.input),
                       pitch_linear(config.order, gemm.c.extent)};
  // A TMA store writes whole 16-byte chunks, even where C's edge runs through one.
  const bool whole_chunks = tma_can_address(c.data, c.pitch_bytes, gemm.layers.c_bytes) &&
                            problem.m * size_of(config.input) % tma_alignment_bytes == 0;
  arguments.has_c_map = config.order == OutputOrder::column_major && problem.output == config.input &&
                        whole_chunks && !(row.bounds_drift && drift_would_show(problem));
  if (arguments.has_c_map) {
    if (auto error = TilesOfC::describe(c, 1, arguments.c, layers, gemm.layers.c_bytes)) return error;
  }
  return isa::launch(row.entry(),
                     {.blocks = schedule.blocks,
                      .threads = row.threads,
                      .shared_bytes = row.shared_bytes,
                      .cluster_size = arguments.cluster.size(),
                      .dependent = !schedule.shares_chip},
                     &arguments, stream);
}

struct Hopper {
  template <GemmConfig config>
  static constexpr KernelRow row() {
    return {.config = config,
            .threads = HopperResources<config>::threads,
            .shared_bytes = HopperResources<config>::shared_bytes,
            .alignment_bytes = tma_alignment_bytes,
            .bounds_drift = HopperResources<config>::bounds_drift,
            .entry = isa::entry_of<gemm<HopperKernel<config>>>,
            .launch = launch_hopper<config>};
  }
};

}  // namespace tgblas
