// The hopper family. One producer thread keeps the stages full with TMA, while consumer warpgroups
// multiply them with wgmma. A block stays on its SM for many tiles, so the pipeline never drains.
#pragma once

#include "kernels/common/drift.hpp"
#include "kernels/hopper/gathering_producer.hpp"

namespace tgblas {

template <GemmConfig config>
struct HopperKernel {
  using Arguments = HopperArguments;
  using Resources = HopperResources<config>;
  using Stages = typename Resources::Stages;
  using Warpgroup = typename Resources::Warpgroup;
  using Accumulators = typename Warpgroup::Accumulators;
  using LayoutA = typename Warpgroup::LayoutA;
  using LayoutB = typename Warpgroup::LayoutB;
  using Walk = TileWalk<config.tile.m, config.tile.n>;

  static constexpr int threads = Resources::threads;
  static constexpr int blocks_per_sm = 1;

  // A narrow tile's stage is over so soon that every instruction of its loop shows. The widest has
  // time to spare, but no registers.
  static constexpr bool is_in_a_hurry = config.tile.n < 256;

  static TG_DEVICE void produce(const HopperArguments& arguments, Stages stages, Walk walk) {
    const Sharers sharers_of_a = arguments.cluster.sharers_of_a(isa::cluster_rank());
    const Sharers sharers_of_b = arguments.cluster.sharers_of_b(isa::cluster_rank());
    isa::wait_for_prior_grid();
    isa::release_next_grid();
    if (!Scale<float>(arguments.gemm.scale).reads_operands()) return;

    for (; !walk.done(); walk.advance()) {
      const int first_k = walk.layer() * arguments.gemm.layers.split_k;
      TmaTileIterator<LayoutA> a(arguments.a, pitch_linear(config.a, walk.origin().row, first_k),
                                 sharers_of_a, walk.layer());
      TmaTileIterator<LayoutB> b(arguments.b, pitch_linear(config.b, walk.origin().column, first_k),
                                 sharers_of_b, walk.layer());
      TG_NO_UNROLL
      for (int left = k_tiles_of(arguments.gemm, walk.layer()); left > 0; --left) {
        const isa::SharedAddress barrier = stages.acquire();
        a.copy_async(stages.stage(), barrier);
        b.copy_async(stages.stage() + LayoutA::bytes, barrier);
        a.template advance<rank_of_k(config.a)>();
        b.template advance<rank_of_k(config.b)>();
        stages.advance();
      }
    }
    stages.outlive_consumers();
  }

  // One stage's wgmma is always queued behind the one that runs. The tile before, if there is a
  // `backlog`, leaves in between.
  template <class Backlog = void>
  static TG_DEVICE void multiply_tiles(Accumulators& sums, const Warpgroup& warpgroup, Stages& stages,
                                       int k_tiles, Backlog* backlog = nullptr) {
    constexpr bool has_bare_loop = !std::is_void_v<Backlog> && is_in_a_hurry;
    const auto multiply_stage = [&](bool is_first) {
      stages.wait_until_full();
      warpgroup.multiply_async(sums, stages.stage(), is_first);
      isa::wgmma_wait<1>();
      if (!is_first) stages.release_previous();
      stages.advance();
    };
    isa::pin_sums(sums.registers);
    int tile = 0;
    TG_NO_UNROLL
    do {
      multiply_stage(tile++ == 0);
      if constexpr (!std::is_void_v<Backlog>) {
        TG_NO_UNROLL
        while (backlog->has_slices()) {
          backlog->send(tile == k_tiles);
          if (tile < k_tiles) break;
        }
        if (has_bare_loop && !backlog->has_slices()) break;
      }
    } while (tile < k_tiles);
    if constexpr (has_bare_loop) {
      TG_NO_UNROLL
      for (; tile < k_tiles; ++tile) multiply_stage(false);
    }
    isa::wgmma_wait<0>();
    stages.release_previous();
    isa::pin_sums(sums.registers);
  }

  static TG_DEVICE void consume(const HopperArguments& arguments, Stages stages, Walk walk, int index) {
    const Warpgroup warpgroup(index);
    const EpilogueTeam team{
        .thread = isa::thread_index() % warpgroup_size,
        .barrier = 1 + index,
        .staging = isa::shared_base() + Resources::staging_offset + index * Resources::staging_bytes};
    const auto origin = [&] {
      return RowColumn{walk.origin().row + index * wgmma_rows, walk.origin().column};
    };
    const auto k_tiles = [&] { return k_tiles_of(arguments.gemm, walk.layer()); };
    isa::wait_for_prior_grid();
    const Scale<float> scale(arguments.gemm.scale);
    HopperOutput<config> output(arguments);
    Accumulators sums{};

    if (arguments.overlaps_epilogue && scale.reads_operands() && !scale.reads_c()) {
      typename Resources::FastEpilogue epilogue(output, scale, team);
      for (; !walk.done(); walk.advance()) {
        multiply_tiles(sums, warpgroup, stages, k_tiles(), &epilogue);
        epilogue.take(sums, origin(), walk.layer());
      }
      epilogue.finish();
    } else {
      const auto store = [&](const Accumulators& finished) {
        output.select(walk.layer());
        typename Resources::GeneralEpilogue(output.matrix(), scale, team).store(finished, origin());
      };
      for (; !walk.done(); walk.advance()) {
        if constexpr (Resources::bounds_drift) {
          constexpr int piece = longest_tensor_core_sum / config.tile.k;
          Accumulators totals{};
          for (int left = scale.reads_operands() ? k_tiles() : 0; left > 0; left -= piece) {
            multiply_tiles(sums, warpgroup, stages, std::min(left, int{piece}));
            add_sums(totals.registers, sums.registers);
          }
          store(totals);
        } else {
          if (scale.reads_operands()) multiply_tiles(sums, warpgroup, stages, k_tiles());
          store(sums);
        }
      }
    }
  }

  // Everything before wait_for_prior_grid() can overlap the kernel before this one.
  static TG_DEVICE void run(const HopperArguments& arguments) {
    const int warp = isa::broadcast(isa::thread_index() / warp_size);
    constexpr int producer_warp = 4 * Resources::consumers;
    // Without the broadcast, ptxas reads a slow special register for every stage.
    isa::SharedAddress base = isa::shared_base();
    if constexpr (is_in_a_hurry) base = isa::broadcast(static_cast<int>(base));
    const Stages stages(base, base + Resources::barriers_offset, arguments.cluster.size());
    if (warp == 0 && isa::elect_one()) stages.initialise(4 * Resources::consumers);
    if (warp == producer_warp && isa::elect_one()) {
      if (!Resources::gathers || arguments.has_a_map) isa::prefetch_tensor_map(arguments.a);
      if (!Resources::gathers || arguments.has_b_map) isa::prefetch_tensor_map(arguments.b);
      if (arguments.has_c_map) isa::prefetch_tensor_map(arguments.c);
    }
    // Each role makes its own, since what lives on across a change of registers gets spilled.
    const auto walk = [&] { return Walk(arguments.gemm.order, arguments.cluster); };
    if (arguments.cluster.size() > 1) {
      isa::sync_cluster();
    } else {
      isa::sync_block();
    }

    if (warp >= producer_warp) {
      if constexpr (Resources::moves_registers) isa::give_up_registers<Resources::producer_registers>();
      if constexpr (Resources::gathers) {
        GatheringProducer<config> producer(arguments, stages, warp % 4);
        if (warp < producer_warp + 4) {
          producer.copy(walk());
        } else {
          producer.realign(walk());
        }
      } else if (warp == producer_warp && isa::elect_one()) {
        produce(arguments, stages, walk());
      }
    } else {
      if constexpr (Resources::moves_registers) isa::claim_registers<Resources::consumer_registers>();
      consume(arguments, stages, walk(), warp / 4);
    }
  }
};

}  // namespace tgblas
