// The host's side of a skinny_hopper kernel, and its rows for either 16-bit type.
#pragma once

#include "kernels/common/entry.hpp"
#include "kernels/skinny/hopper_kernel.hpp"
#include "kernels/skinny/rows.hpp"

namespace tgblas {

// The box has only the `rows` that a block needs.
template <class Layout>
MaybeError describe_rows(const GlobalMatrix& matrix, int rows, int layers, std::int64_t layer_bytes,
                         isa::TensorMap& map, int& loaded_bytes) {
  using Tiles = TmaTileIterator<Layout>;
  const int lines = Tiles::lines_for(std::min(matrix.extent.strided, rows));
  loaded_bytes += Tiles::bytes_in(lines);
  return Tiles::describe(matrix, lines, map, layers, layer_bytes);
}

// A longer call keeps DRAM busy as it is, and only loses by asking for anything twice.
inline bool waits_more_than_it_reads(const Problem& problem) {
  constexpr double most_elements = 6e6;
  return static_cast<double>((problem.m + problem.n) * problem.k) * static_cast<double>(problem.batch) <=
         most_elements;
}

template <GemmConfig config>
MaybeError launch_skinny_hopper(const KernelRow& row, const Problem& problem, const Schedule& schedule,
                                isa::Stream stream) {
  using Kernel = SkinnyHopperKernel<config>;
  SkinnyHopperArguments arguments{.skinny = skinny_arguments(row.config, problem, schedule),
                                  .stages = schedule.stages,
                                  .prefetches = waits_more_than_it_reads(problem)};
  const GemmArguments& gemm = arguments.skinny.gemm;
  if (auto error =
          describe_rows<typename Kernel::LayoutA>(gemm.a, arguments.skinny.tile_rows, gemm.order.layers,
                                                  gemm.layers.a_bytes, arguments.a, arguments.loaded_bytes))
    return error;
  if (auto error = describe_rows<typename Kernel::LayoutB>(
          gemm.b, config.tile.n, gemm.order.layers, gemm.layers.b_bytes, arguments.b, arguments.loaded_bytes))
    return error;
  return isa::launch(row.entry(),
                     {.blocks = schedule.blocks,
                      .threads = row.threads,
                      .shared_bytes = skinny_hopper_bytes(config.tile, schedule.stages, schedule.cluster.k),
                      .cluster_size = schedule.cluster.k,
                      .dependent = !schedule.shares_chip},
                     &arguments, stream);
}

struct SkinnyHopper {
  template <GemmConfig config>
  static constexpr KernelRow row() {
    return {.config = config,
            .threads = SkinnyHopperKernel<config>::threads,
            .shared_bytes = skinny_hopper_bytes(config.tile, config.stages, largest_cluster),
            .alignment_bytes = tma_alignment_bytes,
            .bounds_drift = true,
            .entry = gemm_entry<config, SkinnyHopperKernel<config>>(),
            .launch = launch_skinny_hopper<config>};
  }
};

// A launch may have fewer stages, and so more blocks to an SM, up to what the registers allow.
constexpr GemmConfig skinny_hopper_config(DataType input, Shape tile, int stages, int blocks_per_sm) {
  GemmConfig config = hopper_config(input, tile, stages);
  config.form = Form::skinny;
  config.blocks_per_sm = blocks_per_sm;
  return config;
}

template <DataType input>
std::span<const KernelRow> skinny_hopper_rows() {
  // clang-format off
  return skinny_rows<SkinnyHopper,
      //                          tile      stages  blocks
      skinny_hopper_config(input, {128, 16, 64}, 7, 4),
      skinny_hopper_config(input, {64, 16, 128}, 7, 6),
      skinny_hopper_config(input, {64, 32, 128}, 7, 5),
      skinny_hopper_config(input, {64, 64, 128}, 6, 4)>();
  // clang-format on
}

}  // namespace tgblas
