// The simt family's kernel on sm_90. Every other instruction takes the place of a multiply-add, so TMA
// fills the stages, and no warp waits for another to arrive.
#pragma once

#include "iterator/tma_tile_iterator.hpp"
#include "kernels/common/lockstep_launch.hpp"
#include "kernels/hopper/pipeline.hpp"
#include "kernels/simt/tma_fed_config.hpp"

namespace tgblas {

struct TmaFedArguments {
  isa::TensorMap a{};
  isa::TensorMap b{};
  GemmArguments gemm;
};

// `Warp` has layouts that TMA can write, and multiplies a whole stage at a time.
template <GemmConfig config, class Warp>
struct TmaFedKernel {
  using Arguments = TmaFedArguments;
  using Value = TypeOf<config.sum>;
  using LayoutA = typename Warp::LayoutA;
  using LayoutB = typename Warp::LayoutB;
  using Lockstep = LockstepKernel<config, Warp>;
  static constexpr int stage_bytes = LayoutA::bytes + LayoutB::bytes;
  using Stages = Pipeline<config.stages, stage_bytes>;

  static constexpr int threads = Warp::SumMap::threads;
  static constexpr int warps = threads / warp_size;
  static constexpr int blocks_per_sm = config.blocks_per_sm;

  static constexpr int barriers_offset = Lockstep::shared_bytes;
  static constexpr int shared_bytes = barriers_offset + Stages::barrier_bytes;

  // There are no registers for a producer warp, so the warps take turns at it. A stage is filled again
  // one stage after its last use, by when the others have most likely left it too.
  static TG_DEVICE void multiply_tiles(typename Warp::Accumulators& sums, const TmaFedArguments& arguments,
                                       Stages reading) {
    const GemmArguments& gemm = arguments.gemm;
    const int layer = gemm.order.layer(isa::block_index());
    const RowColumn origin = Lockstep::origin_of(gemm.order, isa::block_index());
    const int k_tiles = k_tiles_of(gemm, layer);
    const int turn = isa::broadcast(isa::thread_index() / warp_size);
    Stages writing = reading;
    const auto request = [&](int tile) {
      if (tile < k_tiles && (tile & (warps - 1)) == turn && isa::elect_one()) {
        const int k = layer * gemm.layers.split_k + tile * config.tile.k;
        const isa::SharedAddress barrier = writing.acquire();
        TmaTileIterator<LayoutA>(arguments.a, pitch_linear(config.a, origin.row, k), {}, layer)
            .copy_async(writing.stage(), barrier);
        TmaTileIterator<LayoutB>(arguments.b, pitch_linear(config.b, origin.column, k), {}, layer)
            .copy_async(writing.stage() + LayoutA::bytes, barrier);
      }
      writing.advance();
    };

    Warp warp(isa::thread_index());
    if constexpr (is_complex_v<Value>) warp.conjugate(gemm.a.conjugate, gemm.b.conjugate);
    TG_NO_UNROLL
    for (int tile = 0; tile < config.stages - 1; ++tile) request(tile);
    TG_NO_UNROLL
    for (int tile = 0; tile < k_tiles; ++tile) {
      reading.wait_until_full();
      warp.multiply_stage(sums, reading.stage());
      reading.advance();
      reading.release_previous_after_loads();
      request(tile + config.stages - 1);
    }
    warp.finish(sums);
  }

  static TG_DEVICE void run(const TmaFedArguments& arguments) {
    const GemmArguments& gemm = arguments.gemm;
    // Without the broadcast, ptxas reads a slow special register for every stage.
    const isa::SharedAddress base = isa::broadcast(static_cast<int>(isa::shared_base()));
    const Stages stages(base, base + barriers_offset, 1);
    if (isa::thread_index() == 0) stages.initialise(warps);
    isa::sync_block();
    isa::release_next_grid();

    typename Warp::Accumulators sums{};
    if (Scale<Value>(gemm.scale).reads_operands()) multiply_tiles(sums, arguments, stages);
    Lockstep::store(gemm, gemm.fusion, Scale<Value>(gemm.scale), sums, isa::block_index());
  }
};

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
