// sm_90's kernel for the types that wgmma lacks. As in the lockstep kernel, a block computes one tile and all
// its warps multiply. But TMA fills the stages.
#pragma once

#include "iterator/tma_tile_iterator.hpp"
#include "kernels/common/lockstep_kernel.hpp"
#include "kernels/hopper/pipeline.hpp"

namespace tgblas {

struct TmaFedArguments {
  isa::TensorMap a{};
  isa::TensorMap b{};
  GemmArguments gemm;
};

// `Warp` has layouts that TMA can write. A simt one multiplies a whole stage at a time, and the others step
// as in the lockstep loop.
template <GemmConfig config, class Warp>
struct TmaFedKernel {
  using Arguments = TmaFedArguments;
  using Value = TypeOf<config.sum>;
  using LayoutA = typename Warp::LayoutA;
  using LayoutB = typename Warp::LayoutB;
  using Accumulators = typename Warp::Accumulators;
  using Lockstep = LockstepKernel<config, Warp>;
  static constexpr int stage_bytes = LayoutA::bytes + LayoutB::bytes;
  static constexpr bool meets_at_barrier = config.family != Family::simt;

  struct Stages : Pipeline<config.stages, stage_bytes> {
    using Pipeline<config.stages, stage_bytes>::Pipeline;

    // Gives the mbarrier for the copies into a stage. If the block meets, it has left that stage already.
    [[nodiscard]] TG_DEVICE isa::SharedAddress claim() const {
      if (!meets_at_barrier) return this->acquire();
      isa::mbarrier_arrive_expecting(this->full(this->index()), stage_bytes);
      return this->full(this->index());
    }
  };

  static constexpr int threads = Warp::SumMap::threads;
  static constexpr int warps = threads / warp_size;
  static constexpr int blocks_per_sm = config.blocks_per_sm;

  static constexpr int barriers_offset = Lockstep::shared_bytes;
  static constexpr int shared_bytes = barriers_offset + Stages::barrier_bytes;

  // No warp waits for another to arrive. A stage is filled again one stage after its last use, by when the
  // others have most likely left it too.
  template <class Request>
  static TG_DEVICE void multiply_stages(Accumulators& sums, const Warp& warp, Stages reading, int k_tiles,
                                        const Request& request) {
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
  }

  // With tensor cores, a warp's pauses count more than its instructions. So fragments come one step ahead,
  // and the block's barrier frees a stage, which is quicker than a fence and an mbarrier. The last load is
  // not used.
  template <class Request>
  static TG_DEVICE void multiply_steps(Accumulators& sums, const Warp& warp, Stages reading, int k_tiles,
                                       const Request& request) {
    TG_NO_UNROLL
    for (int tile = 0; tile < config.stages; ++tile) request(tile);
    reading.wait_until_full();
    auto next = warp.load(reading.stage(), 0);
    TG_NO_UNROLL
    for (int tile = 0; tile < k_tiles; ++tile) {
      TG_UNROLL
      for (int step = 0; step < Warp::steps; ++step) {
        const auto current = next;
        if (step == Warp::steps - 1) {
          reading.advance();
          isa::sync_block();
          if (tile + 1 < k_tiles) reading.wait_until_full();
        }
        next = warp.load(reading.stage(), (step + 1) % Warp::steps);
        warp.multiply(sums, current);
      }
      request(tile + config.stages);
    }
  }

  // There are no registers for a producer warp, so the warps take turns at it.
  static TG_DEVICE void multiply_tiles(Accumulators& sums, const TmaFedArguments& arguments, Stages reading) {
    const GemmArguments& gemm = arguments.gemm;
    const int layer = gemm.order.layer(isa::block_index());
    const RowColumn origin = Lockstep::origin_of(gemm.order, isa::block_index());
    const int k_tiles = k_tiles_of(gemm, layer);
    const int turn = isa::broadcast(isa::thread_index() / warp_size);
    Stages writing = reading;
    const auto request = [&](int tile) {
      if (tile < k_tiles && (tile & (warps - 1)) == turn && isa::elect_one()) {
        const int k = layer * gemm.layers.split_k + tile * config.tile.k;
        const isa::SharedAddress barrier = writing.claim();
        TmaTileIterator<LayoutA>(arguments.a, pitch_linear(config.a, origin.row, k), {}, layer)
            .copy_async(writing.stage(), barrier);
        TmaTileIterator<LayoutB>(arguments.b, pitch_linear(config.b, origin.column, k), {}, layer)
            .copy_async(writing.stage() + LayoutA::bytes, barrier);
      }
      writing.advance();
    };

    Warp warp(isa::thread_index());
    if constexpr (is_complex_v<Value>) warp.conjugate(gemm.a.conjugate, gemm.b.conjugate);
    if constexpr (meets_at_barrier) {
      multiply_steps(sums, warp, reading, k_tiles, request);
    } else {
      multiply_stages(sums, warp, reading, k_tiles, request);
    }
    if constexpr (is_complex_v<Value>) warp.finish(sums);
  }

  static TG_DEVICE void run(const TmaFedArguments& arguments) {
    const GemmArguments& gemm = arguments.gemm;
    // Without the broadcast, ptxas reads a slow special register for every stage.
    const isa::SharedAddress base = isa::broadcast(static_cast<int>(isa::shared_base()));
    const Stages stages(base, base + barriers_offset, 1);
    if (isa::thread_index() == 0) stages.initialise(warps);
    isa::sync_block();
    isa::release_next_grid();

    Accumulators sums{};
    if (Scale<Value>(gemm.scale).reads_operands()) multiply_tiles(sums, arguments, stages);
    Lockstep::store(gemm, gemm.fusion, Scale<Value>(gemm.scale), sums, isa::block_index());
  }
};

}  // namespace tgblas
