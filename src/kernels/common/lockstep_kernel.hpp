// The kernel around the lockstep loop: one block, one tile of C.
#pragma once

#include "epilogue/staged_epilogue.hpp"
#include "kernels/common/layers.hpp"
#include "kernels/common/lockstep_loop.hpp"

namespace tgblas {

template <GemmConfig config, class Warp>
struct LockstepKernel {
  using Arguments = GemmArguments;
  using Input = TypeOf<config.input>;
  using Value = Widened<TypeOf<config.sum>>;
  using Loop = LockstepLoop<config, Warp>;
  using Epilogue = StagedEpilogue<Input, typename Warp::SumMap, config.order, Value>;

  static constexpr int threads = Loop::threads;
  static constexpr int blocks_per_sm = config.blocks_per_sm;
  static constexpr bool bounds_drift = Loop::bounds_drift;

  // The epilogue reuses the stages.
  static constexpr int shared_bytes = std::max(Loop::shared_bytes, Epilogue::shared_bytes);

  static TG_DEVICE RowColumn origin_of(const BlockOrder& order, int block) {
    const RowColumn tile = order.tile(block);
    return {tile.row * config.tile.m, tile.column * config.tile.n};
  }

  static TG_DEVICE void run(const GemmArguments& arguments) {
    run(arguments, arguments.fusion, isa::block_index());
  }

  static TG_DEVICE void run(const PlainArguments& arguments, const FusionArguments& fusion, int block) {
    const Scale<Value> scale(arguments.scale);
    typename Warp::Accumulators sums{};
    if (scale.reads_operands()) {
      const int layer = arguments.order.layer(block);
      const Layers& layers = arguments.layers;
      Loop::multiply_tiles(sums,
                           operand_of<config.a, bytes_of<Input>>(arguments.a, layers.a_bytes, layers, layer),
                           operand_of<config.b, bytes_of<Input>>(arguments.b, layers.b_bytes, layers, layer),
                           origin_of(arguments.order, block), k_tiles_of(arguments, layer));
    }
    store(arguments, fusion, scale, sums, block);
  }

  static TG_DEVICE void store(const PlainArguments& arguments, const FusionArguments& fusion,
                              const Scale<Value>& scale, const typename Warp::Accumulators& sums, int block) {
    // The tile is found afresh, which is cheaper than registers to hold it through the main loop.
    block = isa::pinned(block);
    const int layer = arguments.order.layer(block);
    Epilogue({output_of(arguments, layer), &fusion, layer}, scale,
             {.thread = isa::thread_index(), .barrier = 0, .staging = isa::shared_base()})
        .store(sums, origin_of(arguments.order, block));
  }
};

}  // namespace tgblas
