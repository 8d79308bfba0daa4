// The kernel of every family whose warps all load and all multiply: one block, one tile of C.
//
// A family supplies its `Warp`: the two layouts, how a warp loads one step's fragments from them,
// how it multiplies those, and the SumMap that says where the sums end up.
#pragma once

#include "epilogue/staged_epilogue.hpp"
#include "kernels/common/drift.hpp"
#include "kernels/common/layers.hpp"
#include "kernels/common/operand_feed.hpp"

namespace tgblas {

template <GemmConfig config, class Warp>
struct LockstepKernel {
  using Arguments = GemmArguments;
  using Input = TypeOf<config.input>;
  using Value = Widened<TypeOf<config.sum>>;
  using LayoutA = typename Warp::LayoutA;
  using LayoutB = typename Warp::LayoutB;
  using Epilogue = StagedEpilogue<Input, typename Warp::SumMap, config.order, Value>;

  static constexpr int threads = Warp::SumMap::threads;
  static constexpr int blocks_per_sm = config.blocks_per_sm;
  static constexpr int stage_bytes = LayoutA::bytes + LayoutB::bytes;
  static constexpr bool has_cp_async = OperandFeed<config, LayoutA, threads>::has_cp_async;
  static_assert(has_cp_async || config.stages == 2);

  static constexpr bool bounds_drift = sums_drift(config) && Warp::SumMap::rows * Warp::SumMap::columns <=
                                                                 (config.family == Family::volta ? 32 : 64);

  // The epilogue reuses the stages.
  static constexpr int shared_bytes = std::max(config.stages * stage_bytes, Epilogue::shared_bytes);

  // Two pipelines overlap here: tiles come from global memory `stages - 1` ahead, and fragments
  // come from shared memory one step ahead.
  static TG_DEVICE void multiply_tiles(typename Warp::Accumulators& sums, const GemmArguments& arguments,
                                       RowColumn origin, int layer) {
    StageRing<config.stages, stage_bytes> writing(isa::shared_base());
    StageRing<config.stages, stage_bytes> reading(isa::shared_base());
    const int k_tiles = k_tiles_of(arguments, layer);
    const Layers& layers = arguments.layers;
    const GlobalMatrix matrix_a =
        operand_of<config.a, bytes_of<Input>>(arguments.a, layers.a_bytes, layers, layer);
    const GlobalMatrix matrix_b =
        operand_of<config.b, bytes_of<Input>>(arguments.b, layers.b_bytes, layers, layer);
    OperandFeed<config, LayoutA, threads> a(matrix_a, origin.row, k_tiles, writing.stage());
    OperandFeed<config, LayoutB, threads> b(matrix_b, origin.column, k_tiles,
                                            writing.stage() + LayoutA::bytes);
    if constexpr (has_cp_async) isa::cp_async_commit();

    const auto request = [&](bool exists) {
      writing.advance();
      if (exists) {
        a.request(writing.stage());
        b.request(writing.stage() + LayoutA::bytes);
      }
      // Past the last tile, commit an empty group so that the wait's count stays constant.
      if constexpr (has_cp_async) isa::cp_async_commit();
    };
    const auto deliver = [&] {
      if constexpr (has_cp_async) isa::cp_async_wait<config.stages - 2>();
      a.deliver(writing.stage());
      b.deliver(writing.stage() + LayoutA::bytes);
      isa::sync_block();  // The next tile is visible, and this one's stage is free.
    };

    TG_NO_UNROLL
    for (int tile = 1; tile < config.stages - 1; ++tile) request(tile < k_tiles);
    deliver();

    Warp warp(isa::thread_index());
    if constexpr (is_complex_v<Input> && has_cp_async) warp.conjugate(matrix_a.conjugate, matrix_b.conjugate);
    auto next = warp.load(reading.stage(), 0);
    [[maybe_unused]] typename Warp::Accumulators earlier{};
    TG_NO_UNROLL
    for (int left = k_tiles; left > 0; --left) {
      TG_UNROLL
      for (int step = 0; step < Warp::steps; ++step) {
        const auto current = next;
        if (step == 0) request(left >= config.stages);
        if (step == Warp::steps - 1) {
          deliver();
          reading.advance();
        }
        next = warp.load(reading.stage(), (step + 1) % Warp::steps);
        warp.multiply(sums, current);
      }
      if constexpr (bounds_drift) {
        if (left % (longest_tensor_core_sum / config.tile.k) == 0) {
          add_sums(earlier.registers, sums.registers);
          sums = {};
        }
      }
    }
    if constexpr (bounds_drift) add_sums(sums.registers, earlier.registers);
  }

  static TG_DEVICE void run(const GemmArguments& arguments, int block = isa::block_index()) {
    const int layer = arguments.order.layer(block);
    const RowColumn tile = arguments.order.tile(block);
    const RowColumn origin{tile.row * config.tile.m, tile.column * config.tile.n};
    const Scale<Value> scale(arguments.scale);
    typename Warp::Accumulators sums{};
    if (scale.reads_operands()) multiply_tiles(sums, arguments, origin, layer);
    Epilogue(output_of(arguments, layer), scale,
             {.thread = isa::thread_index(), .barrier = 0, .staging = isa::shared_base()})
        .store(sums, origin);
  }
};

}  // namespace tgblas
