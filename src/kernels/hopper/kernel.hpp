// The hopper family. One producer thread keeps the stages full with TMA, while consumer warpgroups
// multiply them with wgmma. A block stays on its SM for many tiles, so the pipeline never drains.
#pragma once

#include "epilogue/store_turned_sums.hpp"
#include "kernels/common/drift.hpp"
#include "kernels/hopper/clear_stages.hpp"
#include "kernels/hopper/gathering_producer.hpp"
#include "kernels/hopper/main_loop.hpp"
#include "kernels/hopper/tma_producer.hpp"

namespace tgblas {

template <GemmConfig config>
struct HopperKernel {
  using Arguments = HopperArguments;
  using Resources = HopperResources<config>;
  using Stages = typename Resources::Stages;
  using Warpgroup = typename Resources::Warpgroup;
  using Accumulators = typename Warpgroup::Accumulators;
  using Sum = typename Warpgroup::Sum;
  using Loop = HopperMainLoop<config>;
  using Walk = typename Loop::Walk;

  static constexpr int threads = Resources::threads;
  static constexpr int blocks_per_sm = 1;

  static TG_DEVICE void consume(const HopperArguments& arguments, Stages stages, Walk walk, int index) {
    Loop loop(arguments, stages, index);
    const EpilogueTeam team{
        .thread = isa::thread_index() % warpgroup_size,
        .barrier = 1 + index,
        .staging = isa::shared_base() + Resources::staging_offset + index * Resources::staging_bytes};
    const auto origin = [&] {
      return RowColumn{walk.origin().row + index * wgmma_rows, walk.origin().column};
    };
    const auto k_tiles = [&] { return k_tiles_of(arguments.gemm, walk.layer()); };
    isa::wait_for_prior_grid();
    const Scale<Sum> scale(arguments.gemm.scale);
    HopperOutput<config> output(arguments);
    Accumulators sums{};

    const auto take = [&]<class Output>(Output, auto& epilogue) {
      epilogue.take(sums, origin(), walk.layer(),
                    typename Resources::template Inputs<Output>{&loop.stages(), index});
    };

    if constexpr (Resources::fuses) {
      using Output = typename Resources::FastOutput;
      typename Resources::template FastEpilogue<Output> epilogue(output, scale, team);
      while (!walk.done()) {
        epilogue.expect(origin(), walk.layer());
        if (scale.reads_operands()) loop.multiply_tiles(sums, walk, k_tiles, &epilogue);
        take(Output{}, epilogue);
        sums = {};  // which frees their registers as the epilogue goes along
        walk.advance();
        if (walk.done() || !scale.reads_operands()) epilogue.finish();
      }
    } else if (arguments.overlaps_epilogue && scale.reads_operands() &&
               (!scale.reads_c() || arguments.has_input_map)) {
      Resources::with_fast_output(arguments.gemm.c.type, [&]<class Output>(Output) {
        typename Resources::template FastEpilogue<Output> epilogue(output, scale, team);
        const auto begin = [&] {
          walk.locate();
          epilogue.expect(origin(), walk.layer());
          return k_tiles();
        };
        // What the first tile needs from memory should come while its operands do.
        if (Loop::begins_late && !walk.done()) epilogue.expect(origin(), walk.layer());
        for (; !walk.done(); walk.step()) {
          loop.multiply_tiles(sums, walk, begin, &epilogue);
          take(Output{}, epilogue);
        }
        epilogue.finish();
      });
    } else {
      const auto store = [&](const Accumulators& finished) {
        output.expect(walk.layer());
        output.select(walk.layer());
        const FusedOutput c = output.fused_up_to_end_of(origin());
        if constexpr (can_turn(config)) {
          static_assert(Resources::TurnedEpilogue::shared_bytes <= Resources::staging_bytes);
          if (output.is_turned() && arguments.gemm.scale.deferred)
            return store_turned_sums<typename Warpgroup::SumMap>(finished, c.c, origin(), team.thread);
          if (output.is_turned())
            return typename Resources::TurnedEpilogue(c, scale, team).store(finished, origin());
        }
        typename Resources::GeneralEpilogue(c, scale, team).store(finished, origin());
      };
      for (; !walk.done(); walk.advance()) {
        if constexpr (Resources::bounds_drift) {
          const int piece = arguments.gemm.piece_k_tiles;
          Accumulators totals{};
          sums = {};  // which frees their registers for the epilogue
          for (int left = scale.reads_operands() ? k_tiles() : 0; left > 0; left -= piece) {
            loop.multiply_tiles(sums, walk, [&] { return std::min(left, piece); });
            add_sums(totals.registers, sums.registers);
          }
          store(totals);
        } else {
          if (scale.reads_operands()) loop.multiply_tiles(sums, walk, k_tiles);
          store(sums);
        }
      }
    }
  }

  // The kernel before may still be writing the arrays, so only L2 can be asked.
  static TG_DEVICE void prefetch_pointers(const GemmArguments& gemm, int layer) {
    if (!gemm.layers.pointer_arrays) return;
    isa::prefetch_global(gemm.a.data + layer * sizeof(std::byte*));
    isa::prefetch_global(gemm.b.data + layer * sizeof(std::byte*));
  }

  // Everything before wait_for_prior_grid() can overlap the kernel before this one.
  static TG_DEVICE void run(const HopperArguments& arguments) {
    const int warp = isa::broadcast(isa::thread_index() / warp_size);
    constexpr int producer_warp = 4 * Resources::consumers;
    // Without the broadcast, ptxas reads a slow special register for every stage.
    isa::SharedAddress base = isa::shared_base();
    if constexpr (Resources::is_in_a_hurry) base = isa::broadcast(static_cast<int>(base));
    const Stages stages(base, base + Resources::barriers_offset, arguments.cluster.size());
    if (warp == 0 && isa::elect_one()) stages.initialise(4 * Resources::consumers);
    // Each role makes its own, since what lives on across a change of registers gets spilled.
    const auto walk = [&] {
      return Walk(arguments.gemm.order, arguments.cluster, arguments.last_origin,
                  width_of<config>(arguments));
    };
    if (warp == producer_warp && isa::elect_one()) {
      if (!Resources::gathers || arguments.has_a_map) isa::prefetch_tensor_map(arguments.a);
      if (!Resources::gathers || arguments.has_b_map) isa::prefetch_tensor_map(arguments.b);
      if (arguments.has_c_map) isa::prefetch_tensor_map(arguments.c);
      if (arguments.has_input_map) isa::prefetch_tensor_map(arguments.input);
    }
    if constexpr (Resources::gathers) {
      if (warp == 1 && isa::elect_one()) prefetch_pointers(arguments.gemm, walk().layer());
    }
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
        if (!has_short_stage<config>(arguments)) TmaProducer<config>::produce(arguments, stages, walk());
        // As an `else`, this would be placed first, and other calls would miss the instruction cache once
        // more.
        if constexpr (can_shorten(config)) {
          if (isa::pinned(int{arguments.has_short_stage}) != 0)
            TmaProducer<config>::produce_short(arguments, stages, walk());
        }
      }
    } else {
      if constexpr (Resources::moves_registers) isa::claim_registers<Resources::consumer_registers>();
      if constexpr (can_shorten(config)) {
        if (has_short_stage<config>(arguments)) [[unlikely]]
          clear_short_stages<config>(arguments, base);
      }
      consume(arguments, stages, walk(), warp / 4);
    }
  }
};

}  // namespace tgblas
