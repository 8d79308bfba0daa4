// The thread that fills a hopper block's stages by TMA.
#pragma once

#include "iterator/with_constant.hpp"
#include "kernels/common/layers.hpp"
#include "kernels/hopper/arguments.hpp"
#include "kernels/hopper/resources.hpp"

namespace tgblas {

template <GemmConfig config>
class TmaProducer {
  using Resources = HopperResources<config>;
  using Stages = typename Resources::Stages;
  using LayoutA = typename Resources::Warpgroup::LayoutA;
  using LayoutB = typename Resources::Warpgroup::LayoutB;
  using TilesOfA = TmaTileIterator<LayoutA>;
  using TilesOfB = TmaTileIterator<LayoutB>;

 public:
  static TG_DEVICE void produce(const HopperArguments& arguments, Stages stages,
                                TileWalk<config.tile.m> walk) {
    const TileShare& of_a = arguments.share_of_a;
    const TileShare& of_b = arguments.share_of_b;
    const Sharers sharers_of_a = arguments.cluster.sharers_of_a(isa::cluster_rank(), of_a.lines);
    const Sharers sharers_of_b = arguments.cluster.sharers_of_b(isa::cluster_rank(), of_b.lines);
    // Scalars from the host need no wait, which can then come right before the first load.
    if (arguments.gemm.scale.is_on_device()) isa::wait_for_prior_grid();
    const Scale<typename Resources::Warpgroup::Sum> scale(arguments.gemm.scale);
    // A fusing row's epilogue needs its input even so.
    if (!Resources::fuses && !scale.reads_operands()) return;
    const bool has_input = reads_input(arguments, scale);
    const auto with_input = [&](const auto& body) {
      if (!has_input) return;
      Resources::with_fast_output(arguments.gemm.c.type, [&]<class Output>(Output) {
        body(typename Resources::template Feed<Output>(arguments));
      });
    };
    const bool has_bare_loop = Resources::is_in_a_hurry && !has_input && of_a.panels == LayoutA::panels &&
                               of_b.panels == LayoutB::panels;

    for (bool is_first = Resources::is_in_a_hurry; !walk.done(); walk.advance(), is_first = false) {
      const int first_k = walk.layer() * arguments.gemm.layers.split_k * (LayoutA::depth / config.tile.k);
      TilesOfA a(arguments.a, pitch_linear(config.a, walk.origin().row, first_k), sharers_of_a, walk.layer());
      TilesOfB b(arguments.b, pitch_linear(config.b, walk.origin().column, first_k), sharers_of_b,
                 walk.layer());
      const int k_tiles = scale.reads_operands() ? k_tiles_of(arguments.gemm, walk.layer()) : 0;
      // A call starts 0.2 us later if the bare loop fills the first stages too.
      const int bare_tiles = has_bare_loop ? std::max(0, k_tiles - config.stages) : 0;
      // Of the clusters that need the same rows, one asks.
      if (is_first && walk.is_in_first_column()) a.prefetch_start(k_tiles, of_a.panels);
      if (is_first && walk.is_in_first_row()) b.prefetch_start(k_tiles, of_b.panels);
      isa::wait_for_prior_grid();  // Only the first takes any time.
      isa::release_next_grid();
      TG_NO_UNROLL
      for (int left = k_tiles; left > bare_tiles; --left) {
        const isa::SharedAddress barrier = stages.acquire(arguments.loaded_bytes);
        a.copy_async(stages.stage(), barrier, of_a.panels);
        b.copy_async(stages.stage() + LayoutA::bytes, barrier, of_b.panels);
        advance(a, b, stages);
        with_input([&](const auto& input) { input.look_ahead(walk, left); });
      }
      if (bare_tiles > 0) fill_barely(a, b, stages, bare_tiles, arguments.loaded_bytes);
      with_input([&](const auto& input) { input.bring(walk, stages); });
    }
    stages.outlive_consumers();
  }

  // A tile has a short stage, and at most one whole one before it.
  static TG_DEVICE void produce_short(const HopperArguments& arguments, Stages stages,
                                      TileWalk<config.tile.m> walk) {
    const auto fill = [&](const isa::TensorMap& map_of_a, int lines_of_a, const isa::TensorMap& map_of_b,
                          int lines_of_b, int first_k, int bytes) {
      const TilesOfA a(map_of_a, pitch_linear(config.a, walk.origin().row, first_k),
                       arguments.cluster.sharers_of_a(isa::cluster_rank(), lines_of_a), walk.layer());
      const TilesOfB b(map_of_b, pitch_linear(config.b, walk.origin().column, first_k),
                       arguments.cluster.sharers_of_b(isa::cluster_rank(), lines_of_b), walk.layer());
      const isa::SharedAddress barrier = stages.acquire(bytes);
      a.copy_async(stages.stage(), barrier, arguments.share_of_a.panels);
      b.copy_async(stages.stage() + LayoutA::bytes, barrier, arguments.share_of_b.panels);
      stages.advance();
    };
    const ShortStage& last = arguments.short_stage;
    const int last_k = (arguments.gemm.k_tiles - 1) * config.tile.k;
    isa::prefetch_tensor_map(arguments.*short_map_of_a);
    isa::prefetch_tensor_map(arguments.*short_map_of_b);
    isa::wait_for_prior_grid();
    if (!Scale<typename Resources::Warpgroup::Sum>(arguments.gemm.scale).reads_operands()) return;
    isa::release_next_grid();
    for (; !walk.done(); walk.advance()) {
      if (last_k > 0)
        fill(arguments.a, arguments.share_of_a.lines, arguments.b, arguments.share_of_b.lines, 0,
             arguments.loaded_bytes);
      fill(arguments.*short_map_of_a, last.a.lines, arguments.*short_map_of_b, last.b.lines, last_k,
           last.loaded_bytes);
    }
    stages.outlive_consumers();
  }

 private:
  static TG_DEVICE void advance(TilesOfA& a, TilesOfB& b, Stages& stages) {
    a.template advance<rank_of_k(config.a)>();
    b.template advance<rank_of_k(config.b)>();
    stages.advance();
  }

  // With a choice for every panel, one thread takes longer to ask for a narrow tile's stage than the tensor
  // cores take to use it. Here all the choices are made before the loop.
  static TG_DEVICE void fill_barely(TilesOfA& a, TilesOfB& b, Stages& stages, int k_tiles, int bytes) {
    with_constant<4>((a.is_shared() ? 1 : 0) + (b.is_shared() ? 2 : 0), [&]<class Shared>(Shared) {
      TG_NO_UNROLL
      for (int left = k_tiles; left > 0; --left) {
        const isa::SharedAddress barrier = stages.acquire(bytes);
        a.template copy_whole_async<(Shared::value & 1) != 0>(stages.stage(), barrier);
        b.template copy_whole_async<(Shared::value & 2) != 0>(stages.stage() + LayoutA::bytes, barrier);
        advance(a, b, stages);
      }
    });
  }
};

}  // namespace tgblas
