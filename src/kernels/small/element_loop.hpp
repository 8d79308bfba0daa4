// The main loop of the `small` rows. Most of their calls have one tile of K for each block, so what counts is
// that all of its loads, for A and for B, are in flight at once.
#pragma once

#include "iterator/element_tile_iterator.hpp"
#include "iterator/regular_tile_iterator.hpp"
#include "kernels/common/drift.hpp"
#include "kernels/config.hpp"

namespace tgblas {

template <GemmConfig config, class Warp>
struct ElementLoop {
  using LayoutA = typename Warp::LayoutA;
  using LayoutB = typename Warp::LayoutB;

  static constexpr int threads = Warp::SumMap::threads;
  static constexpr int stage_bytes = LayoutA::bytes + LayoutB::bytes;
  static constexpr int shared_bytes = config.stages * stage_bytes;
  static constexpr bool bounds_drift = true;

  // With two stages, the barrier before one tile's products also ends those of the tile before.
  static_assert(config.stages == 2);

  static TG_DEVICE void multiply_tiles(typename Warp::Accumulators& sums, const GlobalMatrix& matrix_a,
                                       const GlobalMatrix& matrix_b, RowColumn origin, int k_tiles) {
    ElementTileIterator<LayoutA, threads> a(matrix_a, origin.row, isa::thread_index());
    ElementTileIterator<LayoutB, threads> b(matrix_b, origin.column, isa::thread_index());
    StageRing<config.stages, stage_bytes> ring(isa::shared_base());
    const Warp warp(isa::thread_index());
    typename Warp::Accumulators earlier{};
    isa::wait_for_prior_grid();
    isa::release_next_grid();

    auto next_a = a.load();
    auto next_b = b.load();
    TG_NO_UNROLL
    for (int left = k_tiles; left > 0; --left, ring.advance()) {
      a.store(ring.stage(), next_a);
      b.store(ring.stage() + LayoutA::bytes, next_b);
      if (left > 1) {
        a.advance();
        b.advance();
        next_a = a.load();
        next_b = b.load();
      }
      isa::sync_block();
      TG_UNROLL
      for (int step = 0; step < Warp::steps; ++step) warp.multiply(sums, warp.load(ring.stage(), step));
      if (left % (longest_tensor_core_sum / config.tile.k) == 0) {
        add_sums(earlier.registers, sums.registers);
        sums = {};
      }
    }
    add_sums(sums.registers, earlier.registers);
  }
};

}  // namespace tgblas
