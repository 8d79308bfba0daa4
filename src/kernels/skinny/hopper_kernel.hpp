// The skinny kernel on TMA and wgmma. A block sums one part of K for one tile, and exits.
#pragma once

#include <bit>

#include "epilogue/cluster_epilogue.hpp"
#include "iterator/tma_tile_iterator.hpp"
#include "kernels/common/drift.hpp"
#include "kernels/hopper/warpgroup.hpp"
#include "kernels/skinny/arguments.hpp"
#include "kernels/skinny/stage_queue.hpp"

namespace tgblas {

struct SkinnyHopperArguments {
  isa::TensorMap a{};
  isa::TensorMap b{};
  SkinnyArguments skinny;
  int stages = 0;
  int loaded_bytes = 0;  // of each stage
  bool prefetches = false;
};

template <GemmConfig config>
struct SkinnyHopperKernel {
  using Arguments = SkinnyHopperArguments;
  using Warpgroup = HopperWarpgroup<config>;
  using Accumulators = typename Warpgroup::Accumulators;
  using LayoutA = typename Warpgroup::LayoutA;
  using LayoutB = typename Warpgroup::LayoutB;

  // The consumer warpgroups come first, then one producer warp.
  static constexpr int consumer_warps = 4 * config.warps.m;
  static constexpr int threads = (consumer_warps + 1) * warp_size;
  static constexpr int blocks_per_sm = config.blocks_per_sm;

  // Shared memory is the stages, which the epilogue reuses, and then the inbox.
  static constexpr int stage_bytes = LayoutA::bytes + LayoutB::bytes;
  using Stages = StageQueue<stage_bytes>;
  using Epilogue =
      ClusterEpilogue<TypeOf<config.input>, MmaSumMap<config.tile, Shape{consumer_warps, 1, 1}>, float, true>;
  static_assert(Epilogue::staging_bytes <= stage_bytes);
  static_assert(Stages::bytes_for(1) == skinny_stage_bytes(config.tile) &&
                Epilogue::inbox_bytes == skinny_inbox_bytes(config.tile));
  static_assert(std::has_single_bit(static_cast<unsigned>(config.tile.k)), "the estimate masks K with it");

  static TG_DEVICE void produce(const Arguments& arguments, Stages stages, const SkinnyPart& part) {
    const int first_k = part.first_k_tile * config.tile.k;
    TmaTileIterator<LayoutA> a(arguments.a, pitch_linear(config.a, part.origin.row, first_k), {}, part.layer);
    TmaTileIterator<LayoutB> b(arguments.b, pitch_linear(config.b, part.origin.column, first_k), {},
                               part.layer);
    if (looks_up_arguments(arguments.skinny.gemm)) isa::wait_for_prior_grid();
    if (!Scale<float>(arguments.skinny.gemm.scale).reads_operands()) return;
    if (arguments.prefetches) {
      a.prefetch_start(part.k_tiles);
      if (part.origin.row == 0) b.prefetch_start(part.k_tiles);
    }
    TG_NO_UNROLL
    for (int left = part.k_tiles; left > 0; --left) {
      const isa::SharedAddress barrier = stages.acquire(arguments.loaded_bytes);
      isa::wait_for_prior_grid();  // Only the first takes any time.
      a.copy_async(stages.stage(), barrier);
      b.copy_async(stages.stage() + LayoutA::bytes, barrier);
      a.template advance<rank_of_k(config.a)>();
      b.template advance<rank_of_k(config.b)>();
      stages.advance();
    }
  }

  // Memory is what is slow, so a stage's wgmma are waited for at once, and it goes back for more.
  static TG_DEVICE Accumulators multiply_tiles(const Warpgroup& warpgroup, Stages stages, int k_tiles,
                                               int piece) {
    Accumulators totals{};
    Accumulators sums{};
    TG_NO_UNROLL
    for (; k_tiles > 0; k_tiles -= piece) {
      TG_NO_UNROLL
      for (int tile = 0; tile < std::min(k_tiles, piece); ++tile) {
        stages.wait_until_full();
        isa::pin_sums(sums.registers);
        warpgroup.multiply_async(sums, stages.stage(), tile == 0);
        isa::wgmma_wait<0>();
        isa::pin_sums(sums.registers);
        stages.release();
        stages.advance();
      }
      add_sums(totals.registers, sums.registers);
    }
    return totals;
  }

  // Everything before wait_for_prior_grid() can overlap the kernel before this one.
  static TG_DEVICE void run(const Arguments& arguments) {
    const int warp = isa::broadcast(isa::thread_index() / warp_size);
    const bool in_cluster = arguments.skinny.cluster_blocks > 1;
    const Stages stages(arguments.stages);
    if (warp == consumer_warps && isa::elect_one()) {
      isa::prefetch_tensor_map(arguments.a);
      isa::prefetch_tensor_map(arguments.b);
    }
    if (warp == 0 && isa::elect_one()) stages.initialise(consumer_warps);
    const SkinnyPart part(arguments.skinny, config.tile);
    isa::sync_block();

    if (warp == consumer_warps) {
      if (in_cluster) isa::arrive_in_cluster();
      if (isa::elect_one()) produce(arguments, stages, part);
      if (in_cluster) isa::wait_for_cluster();
      return;
    }
    const auto epilogue = epilogue_of<Epilogue>(arguments.skinny, part,
                                                isa::shared_base() + Stages::bytes_for(arguments.stages));
    if (in_cluster) {
      if (warp == 0 && isa::elect_one()) epilogue.inbox().open();
      isa::arrive_in_cluster();
      isa::wait_for_cluster();
    }
    isa::wait_for_prior_grid();
    isa::release_next_grid();
    const Scale<float> scale(arguments.skinny.gemm.scale);
    const FusedOutput output = output_of(arguments.skinny, part);
    const auto bias = epilogue.load_bias(output);
    const Accumulators sums =
        multiply_tiles(Warpgroup(warp / 4), stages, scale.reads_operands() ? part.k_tiles : 0,
                       arguments.skinny.gemm.piece_k_tiles);
    epilogue.store(sums, output, scale, bias, isa::shared_base());
  }
};

}  // namespace tgblas
