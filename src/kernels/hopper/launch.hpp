// The host's side of a hopper kernel: up to three tensor maps and a launch.
#pragma once

#include <utility>

#include "core/alignment.hpp"
#include "kernels/common/entry.hpp"
#include "kernels/hopper/kernel.hpp"

namespace tgblas {

// Gives a matrix a tensor map if it can have one.
template <class Layout>
MaybeError describe(const GlobalMatrix& matrix, const GemmArguments& gemm, std::int64_t layer_bytes,
                    int box_lines, isa::TensorMap& map, bool& has_map, bool rounds = false) {
  if (gemm.layers.pointer_arrays) {
    // If a driver refuses a roaming map, the entries are gathered and scattered.
    has_map = tma_can_address(nullptr, matrix.pitch_bytes, 0) &&
              !TmaTileIterator<Layout, const void*>::describe(matrix, box_lines, map);
    return {};
  }
  has_map = tma_can_address(matrix.data, matrix.pitch_bytes, layer_bytes);
  if (!has_map) return {};
  return TmaTileIterator<Layout>::describe(matrix, box_lines, map, gemm.order.layers, layer_bytes, rounds);
}

template <GemmConfig config, class Layout>
MaybeError describe_operand(const GlobalMatrix& matrix, const GemmArguments& gemm, std::int64_t layer_bytes,
                            int sharers, isa::TensorMap& map, bool& has_map) {
  const int lines = config.form == Form::gathering ? TmaTileIterator<Layout>::lines_for(matrix.extent.strided)
                                                   : Layout::lines / sharers;
  return describe<Layout>(as_stored(config, matrix), gemm, layer_bytes, lines, map, has_map,
                          rounds_to_tf32(config));
}

template <GemmConfig config>
MaybeError launch_hopper(const KernelRow& row, const Problem& problem, const Schedule& schedule,
                         isa::Stream stream) {
  using Warpgroup = WarpgroupFor<config>;
  HopperArguments arguments{.cluster = ClusterShape::of(schedule.cluster),
                            .gemm = gemm_arguments(config, problem, schedule)};
  const GemmArguments& gemm = arguments.gemm;
  if (auto error = describe_operand<config, typename Warpgroup::LayoutA>(
          gemm.a, gemm, gemm.layers.a_bytes, schedule.cluster.n, arguments.a, arguments.has_a_map))
    return error;
  if (auto error = describe_operand<config, typename Warpgroup::LayoutB>(
          gemm.b, gemm, gemm.layers.b_bytes, schedule.cluster.m, arguments.b, arguments.has_b_map))
    return error;

  const GlobalMatrix c{gemm.c.data, gemm.c.ld * size_of(config.input),
                       pitch_linear(config.order, gemm.c.extent)};
  const bool could_overlap = HopperResources<config>::has_fast_epilogue &&
                             config.order != OutputOrder::interleaved_32 && problem.output == config.input &&
                             !(row.bounds_drift && drift_would_show(problem));
  // A TMA store writes whole 16-byte chunks, even where C's edge runs through one.
  if (could_overlap && c.extent.contiguous % (tma_alignment_bytes / size_of(config.input)) == 0) {
    using Slice = SliceLayout<typename Warpgroup::SumMap, config.order>;
    if (auto error =
            describe<Slice>(c, gemm, gemm.layers.c_bytes, Slice::lines, arguments.c, arguments.has_c_map))
      return error;
  }
  arguments.overlaps_epilogue =
      could_overlap && (arguments.has_c_map || config.order == OutputOrder::column_major);
  return isa::launch(row.entry(),
                     {.blocks = schedule.blocks,
                      .threads = row.threads,
                      .shared_bytes = row.shared_bytes,
                      .cluster_size = arguments.cluster.size(),
                      .dependent = !schedule.shares_chip},
                     &arguments, stream);
}

// wgmma has 64 rows, but any multiple of 8 columns. So a tile of another height is computed as a
// tile of C's transpose, from B and A, and stored row by row. So is one whose B must come through
// registers, which only A can.
constexpr GemmConfig compiled_for_hopper(const GemmConfig& config) {
  if (config.tile.m % wgmma_rows == 0 && wgmma_can_read(config.input, config.b)) return config;
  GemmConfig turned = transposed(config);
  turned.order = OutputOrder::row_major;
  return turned;
}

template <GemmConfig config>
MaybeError launch_transposed(const KernelRow& row, const Problem& problem, const Schedule& schedule,
                             isa::Stream stream) {
  Problem turned = problem;
  std::swap(turned.m, turned.n);
  std::swap(turned.a, turned.b);
  Schedule turned_schedule = schedule;
  std::swap(turned_schedule.cluster.m, turned_schedule.cluster.n);
  return launch_hopper<config>(row, turned, turned_schedule, stream);
}

struct Hopper {
  template <GemmConfig named>
  static constexpr KernelRow row() {
    constexpr GemmConfig config = compiled_for_hopper(named);
    KernelRow row{.config = named,
                  .threads = HopperResources<config>::threads,
                  .shared_bytes = HopperResources<config>::shared_bytes,
                  .alignment_bytes = config.needs_alignment ? tma_alignment_bytes : size_of(config.input),
                  .bounds_drift = HopperResources<config>::bounds_drift,
                  .entry = isa::entry_of<gemm<HopperKernel<config>>>,
                  .launch = launch_hopper<config>};
    if constexpr (config.order != named.order) row.launch = launch_transposed<config>;
    return row;
  }
};

}  // namespace tgblas
