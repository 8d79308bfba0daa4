// Fills the stages when TMA cannot: with operands that are off 16-byte boundaries, or may be.
// One warpgroup copies tiles as they lie, and a second shifts their lines into place. An operand
// that TMA can address still comes that way.
#pragma once

#include "kernels/common/layers.hpp"
#include "kernels/hopper/arguments.hpp"
#include "kernels/hopper/resources.hpp"

namespace tgblas {

template <GemmConfig config>
class GatheringProducer {
  using Resources = HopperResources<config>;
  using Stages = typename Resources::Stages;
  using Walk = TileWalk<config.tile.m, config.tile.n>;
  using LayoutA = typename Resources::Warpgroup::LayoutA;
  using LayoutB = typename Resources::Warpgroup::LayoutB;
  static constexpr int warps = warpgroup_size / warp_size;
  using TilesOfA = GatheringTileIterator<LayoutA, warps>;
  using TilesOfB = GatheringTileIterator<LayoutB, warps>;
  static constexpr int element_bytes = LayoutA::element_bytes;

 public:
  // `warp` counts within the warpgroup.
  TG_DEVICE GatheringProducer(const HopperArguments& arguments, Stages stages, int warp)
      : arguments_(&arguments),
        stages_(stages),
        warp_(warp),
        lane_(isa::pinned(isa::thread_index() % warp_size) & (warp_size - 1)) {}

  TG_DEVICE void copy(Walk walk) {
    const GemmArguments& gemm = arguments_->gemm;
    isa::wait_for_prior_grid();
    isa::release_next_grid();
    if (!Scale<float>(gemm.scale).reads_operands()) return;

    for (; !walk.done(); walk.advance()) {
      const GlobalMatrix matrix_a = a_of(walk.layer());
      const GlobalMatrix matrix_b = b_of(walk.layer());
      const Readable readable_a = readable(gemm.a, matrix_a, gemm.layers.a_bytes);
      const Readable readable_b = readable(gemm.b, matrix_b, gemm.layers.b_bytes);
      TilesOfA a = tiles_of_a(matrix_a, walk);
      TilesOfB b = tiles_of_b(matrix_b, walk);

      int k = walk.layer() * gemm.layers.split_k;
      TG_NO_UNROLL
      for (int left = k_tiles_of(gemm, walk.layer()); left > 0; --left, k += config.tile.k) {
        const bool a_by_tma =
            arguments_->has_a_map && is_reached(matrix_a, a.has_whole(box_lines<LayoutA>(gemm.a)));
        const bool b_by_tma =
            arguments_->has_b_map && is_reached(matrix_b, b.has_whole(box_lines<LayoutB>(gemm.b)));
        const isa::SharedAddress landed = stages_.acquire_for_copies();
        if (!a_by_tma) a.copy_async(target_of_a(), readable_a);
        if (!b_by_tma) b.copy_async(target_of_b(), readable_b);
        isa::cp_async_hold(landed);
        isa::sync_warp();
        if (isa::elect_one()) {
          int bytes = 0;
          if (a_by_tma && warp_ == 0) {
            bytes = start_tma<LayoutA>(arguments_->a, pitch_linear(config.a, walk.origin().row, k),
                                       walk.layer(), matrix_a, target_of_a().tile, landed);
          } else if (b_by_tma && warp_ == warps - 1) {
            bytes = start_tma<LayoutB>(arguments_->b, pitch_linear(config.b, walk.origin().column, k),
                                       walk.layer(), matrix_b, target_of_b().tile, landed);
          }
          isa::mbarrier_arrive_expecting(landed, bytes);
        }
        a.advance();
        b.advance();
        stages_.advance();
      }
    }
    isa::cp_async_commit();
    isa::cp_async_wait<0>();  // The thread must outlive its copies.
  }

  TG_DEVICE void realign(Walk walk) {
    isa::wait_for_prior_grid();
    if (!Scale<float>(arguments_->gemm.scale).reads_operands()) return;

    for (; !walk.done(); walk.advance()) {
      TilesOfA a = tiles_of_a(a_of(walk.layer()), walk);
      TilesOfB b = tiles_of_b(b_of(walk.layer()), walk);
      TG_NO_UNROLL
      for (int left = k_tiles_of(arguments_->gemm, walk.layer()); left > 0; --left) {
        stages_.wait_until_landed();
        a.realign(target_of_a());
        b.realign(target_of_b());
        isa::fence_for_tma();
        stages_.declare_full();
        a.advance();
        b.advance();
        stages_.advance();
      }
    }
  }

 private:
  [[nodiscard]] TG_DEVICE GlobalMatrix a_of(int layer) const {
    const GemmArguments& gemm = arguments_->gemm;
    return operand_of<config.a, element_bytes>(gemm.a, gemm.layers.a_bytes, gemm.layers, layer);
  }

  [[nodiscard]] TG_DEVICE GlobalMatrix b_of(int layer) const {
    const GemmArguments& gemm = arguments_->gemm;
    return operand_of<config.b, element_bytes>(gemm.b, gemm.layers.b_bytes, gemm.layers, layer);
  }

  // A strided batch lies in one piece of memory. The entries of a pointer array need not.
  [[nodiscard]] TG_DEVICE Readable readable(const GlobalMatrix& first, const GlobalMatrix& entry,
                                            std::int64_t layer_bytes) const {
    const GemmArguments& gemm = arguments_->gemm;
    const std::int64_t bytes = (first.extent.strided - 1) * first.pitch_bytes +
                               std::int64_t{first.extent.contiguous} * element_bytes;
    if (gemm.layers.pointer_arrays) return {entry.data, entry.data + bytes};
    const std::int64_t to_last = (gemm.order.layers - 1) * layer_bytes;
    return {first.data + std::min<std::int64_t>(to_last, 0),
            first.data + std::max<std::int64_t>(to_last, 0) + bytes};
  }

  // The warps take turns through A's bands, and on through B's.
  [[nodiscard]] TG_DEVICE TilesOfA tiles_of_a(const GlobalMatrix& matrix, const Walk& walk) const {
    return {matrix, walk.origin().row, warp_, lane_};
  }

  [[nodiscard]] TG_DEVICE TilesOfB tiles_of_b(const GlobalMatrix& matrix, const Walk& walk) const {
    return {matrix, walk.origin().column, (warp_ - TilesOfA::bands) & (warps - 1), lane_};
  }

  [[nodiscard]] TG_DEVICE typename TilesOfA::Target target_of_a() const {
    return {stages_.stage(), stages_.stage() + Resources::operand_bytes};
  }

  [[nodiscard]] TG_DEVICE typename TilesOfB::Target target_of_b() const {
    return {stages_.stage() + LayoutA::bytes,
            stages_.stage() + Resources::operand_bytes + TilesOfA::overhang_bytes};
  }

  template <class Layout>
  static TG_DEVICE int box_lines(const GlobalMatrix& matrix) {
    return TmaTileIterator<Layout>::lines_for(matrix.extent.strided);
  }

  // By the operand's tensor map, if it has one.
  [[nodiscard]] TG_DEVICE bool is_reached(const GlobalMatrix& entry, bool tile_is_whole) const {
    return !arguments_->gemm.layers.pointer_arrays || (tile_is_whole && isa::tma_can_reach(entry.data));
  }

  // Gives the bytes that will land.
  template <class Layout>
  [[nodiscard]] TG_DEVICE int start_tma(const isa::TensorMap& map, PitchLinear origin, int layer,
                                        const GlobalMatrix& entry, isa::SharedAddress tile,
                                        isa::SharedAddress landed) const {
    if (arguments_->gemm.layers.pointer_arrays) {
      TmaTileIterator<Layout, const void*>(map, origin, {}, entry.data).copy_async(tile, landed);
    } else {
      TmaTileIterator<Layout>(map, origin, {}, layer).copy_async(tile, landed);
    }
    return TmaTileIterator<Layout>::bytes_in(box_lines<Layout>(entry));
  }

  const HopperArguments* arguments_;
  Stages stages_;
  int warp_;
  int lane_;
};

}  // namespace tgblas
