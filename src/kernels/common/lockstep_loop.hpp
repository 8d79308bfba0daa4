// The main loop of every family whose warps all load and all multiply.
//
// A family supplies its `Warp`: the two layouts, how a warp loads one step's fragments from them,
// how it multiplies those, and the SumMap that says where the sums end up.
#pragma once

#include "kernels/common/drift.hpp"
#include "kernels/common/operand_feed.hpp"

namespace tgblas {

template <GemmConfig config, class Warp>
struct LockstepLoop {
  using Input = TypeOf<config.input>;
  using LayoutA = typename Warp::LayoutA;
  using LayoutB = typename Warp::LayoutB;

  static constexpr int threads = Warp::SumMap::threads;
  static constexpr int stage_bytes = LayoutA::bytes + LayoutB::bytes;
  static constexpr int shared_bytes = config.stages * stage_bytes;
  static constexpr bool has_cp_async = OperandFeed<config, LayoutA, threads>::has_cp_async;
  static_assert(has_cp_async || config.stages == 2);

  static constexpr bool bounds_drift = sums_drift(config) && Warp::SumMap::rows * Warp::SumMap::columns <=
                                                                 (config.family == Family::volta ? 32 : 64);

  // Two pipelines overlap here: tiles come from global memory `stages - 1` ahead, and fragments
  // come from shared memory one step ahead.
  static TG_DEVICE void multiply_tiles(typename Warp::Accumulators& sums, const GlobalMatrix& matrix_a,
                                       const GlobalMatrix& matrix_b, RowColumn origin, int k_tiles) {
    StageRing<config.stages, stage_bytes> writing(isa::shared_base());
    StageRing<config.stages, stage_bytes> reading(isa::shared_base());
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
    if constexpr (is_complex_v<Input> && uses_tensor_cores(config)) warp.finish(sums);
  }
};

}  // namespace tgblas
