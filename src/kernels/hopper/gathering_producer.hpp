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
  using Walk = TileWalk<config.tile.m>;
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
    isa::wait_for_prior_grid();
    isa::release_next_grid();
    if (!reads_operands()) return;
    if (tma_reaches_all()) {
      if (warp_ == 0 && isa::elect_one()) stream(walk);
      return;
    }
    for (; !walk.done(); walk.advance()) gather(tile_at(walk));
    isa::cp_async_commit();
    isa::cp_async_wait<0>();  // The thread must outlive its copies.
  }

  TG_DEVICE void realign(Walk walk) {
    isa::wait_for_prior_grid();
    if (!reads_operands() || tma_reaches_all()) return;
    for (; !walk.done(); walk.advance()) shift(tile_at(walk));
  }

 private:
  // One of C's, with its layer's operands.
  struct Tile {
    RowColumn origin;
    int layer;
    std::byte* a;
    std::byte* b;
  };

  [[nodiscard]] TG_DEVICE bool reads_operands() const {
    return Scale<float>(arguments_->gemm.scale).reads_operands();
  }

  [[nodiscard]] TG_DEVICE Tile tile_at(RowColumn origin, int layer) const {
    const GemmArguments& gemm = arguments_->gemm;
    return {origin, layer, data_of(gemm.a.data, gemm.layers.a_bytes, gemm.layers, layer),
            data_of(gemm.b.data, gemm.layers.b_bytes, gemm.layers, layer)};
  }

  [[nodiscard]] TG_DEVICE Tile tile_at(const Walk& walk) const {
    return tile_at(walk.origin(), walk.layer());
  }

  [[nodiscard]] TG_DEVICE bool tma_reaches(const std::byte* entry) const {
    return !arguments_->gemm.layers.pointer_arrays || isa::tma_can_reach(entry);
  }

  // The operands of all the block's tiles, of which each lane looks at every 32nd.
  [[nodiscard]] TG_DEVICE bool tma_reaches_all() const {
    if (!arguments_->has_a_map || !arguments_->has_b_map) return false;
    if (!arguments_->gemm.layers.pointer_arrays) return true;
    const BlockOrder& order = arguments_->gemm.order;
    bool misses = false;
    TG_NO_UNROLL
    for (unsigned index = isa::block_index() + lane_ * isa::block_count();
         index < static_cast<unsigned>(order.count()); index += warp_size * isa::block_count()) {
      const Tile tile = tile_at({}, order.layer(static_cast<int>(index)));
      if (!tma_reaches(tile.a) || !tma_reaches(tile.b)) misses = true;
    }
    return isa::ballot(misses) == 0;
  }

  // One thread then does it all, and the other warps leave their turns to the consumers. With a short K, an
  // entry's pointers take as long to come as its tile, so they are asked for a tile ahead.
  TG_DEVICE void stream(Walk walk) {
    for (Tile next = tile_at(walk); !walk.done();) {
      const Tile tile = next;
      walk.advance();
      next = tile_at(walk);
      TG_NO_UNROLL
      for (int step = 0, steps = k_tiles_of(arguments_->gemm, tile.layer); step < steps; ++step) {
        const isa::SharedAddress full = stages_.acquire_for_all();
        const int bytes = start_tma_of_a(tile, step, full) + start_tma_of_b(tile, step, full);
        isa::mbarrier_arrive_expecting(full, bytes);
        stages_.advance();
      }
    }
  }

  TG_DEVICE void gather(const Tile& tile) {
    const GemmArguments& gemm = arguments_->gemm;
    const Readable readable_a = readable(gemm.a, tile.a, gemm.layers.a_bytes);
    const Readable readable_b = readable(gemm.b, tile.b, gemm.layers.b_bytes);
    TilesOfA a = tiles_of_a(tile);
    TilesOfB b = tiles_of_b(tile);
    const bool a_by_tma = arguments_->has_a_map && tma_reaches(tile.a);
    const bool b_by_tma = arguments_->has_b_map && tma_reaches(tile.b);
    TG_NO_UNROLL
    for (int step = 0, steps = k_tiles_of(arguments_->gemm, tile.layer); step < steps; ++step) {
      const isa::SharedAddress landed = stages_.acquire_for_copies();
      if (!a_by_tma) a.copy_async(target_of_a(), readable_a);
      if (!b_by_tma) b.copy_async(target_of_b(), readable_b);
      isa::cp_async_hold(landed);
      isa::sync_warp();
      // The first warp and the last start what comes by TMA.
      if (isa::elect_one()) {
        int bytes = 0;
        if (a_by_tma && warp_ == 0) {
          bytes = start_tma_of_a(tile, step, landed);
        } else if (b_by_tma && warp_ == warps - 1) {
          bytes = start_tma_of_b(tile, step, landed);
        }
        isa::mbarrier_arrive_expecting(landed, bytes);
      }
      stages_.advance();
      a.advance();
      b.advance();
    }
  }

  TG_DEVICE void shift(const Tile& tile) {
    TilesOfA a = tiles_of_a(tile);
    TilesOfB b = tiles_of_b(tile);
    TG_NO_UNROLL
    for (int left = k_tiles_of(arguments_->gemm, tile.layer); left > 0; --left) {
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

  // A strided batch lies in one piece of memory. The entries of a pointer array need not.
  [[nodiscard]] TG_DEVICE Readable readable(const GlobalMatrix& first, const std::byte* entry,
                                            std::int64_t layer_bytes) const {
    const GemmArguments& gemm = arguments_->gemm;
    const std::int64_t bytes = (first.extent.strided - 1) * first.pitch_bytes +
                               std::int64_t{first.extent.contiguous} * element_bytes;
    if (gemm.layers.pointer_arrays) return {entry, entry + bytes};
    const std::int64_t to_last = (gemm.order.layers - 1) * layer_bytes;
    return {first.data + std::min<std::int64_t>(to_last, 0),
            first.data + std::max<std::int64_t>(to_last, 0) + bytes};
  }

  template <Major major>
  [[nodiscard]] TG_DEVICE GlobalMatrix operand(GlobalMatrix matrix, std::byte* data, int layer) const {
    const int split_k = arguments_->gemm.layers.split_k;
    matrix.data = data;
    return split_k == 0 ? matrix : part_of_k<major, element_bytes>(matrix, layer * split_k, split_k);
  }

  // The warps take turns through A's bands, and on through B's.
  [[nodiscard]] TG_DEVICE TilesOfA tiles_of_a(const Tile& tile) const {
    return {operand<config.a>(arguments_->gemm.a, tile.a, tile.layer), tile.origin.row, warp_, lane_};
  }

  [[nodiscard]] TG_DEVICE TilesOfB tiles_of_b(const Tile& tile) const {
    return {operand<config.b>(arguments_->gemm.b, tile.b, tile.layer), tile.origin.column,
            (warp_ - TilesOfA::bands) & (warps - 1), lane_};
  }

  [[nodiscard]] TG_DEVICE typename TilesOfA::Target target_of_a() const {
    return {stages_.stage(), stages_.stage() + Resources::operand_bytes};
  }

  [[nodiscard]] TG_DEVICE typename TilesOfB::Target target_of_b() const {
    return {stages_.stage() + LayoutA::bytes,
            stages_.stage() + Resources::operand_bytes + TilesOfA::overhang_bytes};
  }

  // These give the bytes that will count on `barrier`.
  [[nodiscard]] TG_DEVICE int start_tma_of_a(const Tile& tile, int step, isa::SharedAddress barrier) const {
    return start_tma<LayoutA>(arguments_->a, arguments_->share_of_a.lines, arguments_->gemm.a.extent,
                              tile.origin.row, step, tile.layer, tile.a, target_of_a().tile, barrier);
  }

  [[nodiscard]] TG_DEVICE int start_tma_of_b(const Tile& tile, int step, isa::SharedAddress barrier) const {
    return start_tma<LayoutB>(arguments_->b, arguments_->share_of_b.lines, arguments_->gemm.b.extent,
                              tile.origin.column, step, tile.layer, tile.b, target_of_b().tile, barrier);
  }

  template <class Layout>
  [[nodiscard]] TG_DEVICE int start_tma(const isa::TensorMap& map, int lines, PitchLinear extent, int row,
                                        int step, int layer, const void* entry, isa::SharedAddress tile,
                                        isa::SharedAddress barrier) const {
    using Tiles = TmaTileIterator<Layout>;
    const int k = layer * arguments_->gemm.layers.split_k + step * config.tile.k;
    const PitchLinear origin = pitch_linear(Layout::major, row, k);
    const int panels = Tiles::panels_for(extent.contiguous - row);
    if (arguments_->gemm.layers.pointer_arrays) {
      TmaTileIterator<Layout, const void*>(map, origin, {}, entry).copy_async(tile, barrier, panels);
    } else {
      Tiles(map, origin, {}, layer).copy_async(tile, barrier, panels);
    }
    return Tiles::bytes_in(lines, panels);
  }

  const HopperArguments* arguments_;
  Stages stages_;
  int warp_;
  int lane_;
};

}  // namespace tgblas
