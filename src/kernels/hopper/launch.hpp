// The host's side of a hopper kernel: up to three tensor maps and a launch.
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
  using TilesOfC = TmaTileIterator<SliceLayout<typename Kernel::Warpgroup::SumMap>>;
  HopperArguments arguments{.cluster = ClusterShape::of(schedule.cluster),
                            .gemm = gemm_arguments(row.config, problem, schedule)};
  const GemmArguments& gemm = arguments.gemm;
  const int layers = gemm.order.layers;
  const auto addressable = [&](const GlobalMatrix& matrix, std::int64_t layer_bytes) {
    return !problem.pointer_arrays && tma_can_address(matrix.data, matrix.pitch_bytes, layer_bytes);
  };
  arguments.has_a_map = addressable(gemm.a, gemm.layers.a_bytes);
  arguments.has_b_map = addressable(gemm.b, gemm.layers.b_bytes);
  if (arguments.has_a_map) {
    if (auto error = TilesOfA::describe(gemm.a, schedule.cluster.n, arguments.a, layers, gemm.layers.a_bytes))
      return error;
  }
  if (arguments.has_b_map) {
    if (auto error = TilesOfB::describe(gemm.b, schedule.cluster.m, arguments.b, layers, gemm.layers.b_bytes))
      return error;
  }

  const GlobalMatrix c{gemm.c.data, gemm.c.ld * size_of(config.input),
                       pitch_linear(config.order, gemm.c.extent)};
  arguments.overlaps_epilogue = config.order == OutputOrder::column_major && problem.output == config.input &&
                                !(row.bounds_drift && drift_would_show(problem));
  // A TMA store writes whole 16-byte chunks, even where C's edge runs through one.
  arguments.has_c_map = arguments.overlaps_epilogue && addressable(c, gemm.layers.c_bytes) &&
                        problem.m * size_of(config.input) % tma_alignment_bytes == 0;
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
            .alignment_bytes = config.needs_alignment ? tma_alignment_bytes : size_of(config.input),
            .bounds_drift = HopperResources<config>::bounds_drift,
            .entry = isa::entry_of<gemm<HopperKernel<config>>>,
            .launch = launch_hopper<config>};
  }
};

}  // namespace tgblas
