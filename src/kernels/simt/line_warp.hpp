// The simt family on sm_90: what one warp does with a stage that TMA has filled.
#pragma once

#include "iterator/line_warp_tile_iterator.hpp"
#include "kernels/common/tma_fed_launch.hpp"
#include "kernels/simt/product_order.hpp"
#include "layout/simt_sum_map.hpp"

namespace tgblas {

template <GemmConfig config>
class SimtLineWarp {
  using Value = TypeOf<config.sum>;
  static constexpr int vector = 16 / bytes_of<Value>;
  // The inner loop's depth. The short one suits the instruction cache, but costs a congruous B more
  // addresses.
  static constexpr int k_in_run = config.b == Major::congruous ? 8 : 4;

 public:
  using LayoutA = TmaLayout<config.a, bytes_of<Value>, config.tile.m, config.tile.k>;
  using LayoutB = TmaLayout<config.b, bytes_of<Value>, config.tile.n, config.tile.k>;
  using SumMap =
      SimtSumMap<config.tile, config.warps, vector, row_vector_of<LayoutA>, row_vector_of<LayoutB>>;
  using IteratorA = LineWarpTileIterator<LayoutA, Value, SumMap::row_span>;
  using IteratorB = LineWarpTileIterator<LayoutB, Value, SumMap::column_span>;
  using Order = ProductOrder<config, SumMap::rows, SumMap::columns, vector>;

  struct Accumulators {
    std::array<std::array<Value, SumMap::rows>, SumMap::columns> columns;

    // Adding zero moves a sum. Otherwise ptxas keeps them in the registers from which the epilogue stores
    // vectors, and each then shares a bank with its element of A.
    [[nodiscard]] TG_DEVICE Value at(int i, int j) const { return columns[j][i] + 0.0F; }
  };

  TG_DEVICE explicit SimtLineWarp(int thread)
      : a_(SumMap::origin(thread).row),
        b_(SumMap::origin(thread).column),
        first_k_(config.warps.k > 1 ? isa::broadcast(SumMap::k_slice(thread)) * k_in_run : 0) {}

  // Warps that slice K take turns, a run at a time.
  TG_DEVICE void multiply_stage(Accumulators& sums, isa::SharedAddress stage) const {
    constexpr int steps = k_in_run / vector;
    constexpr unsigned stride = k_in_run * config.warps.k;
    constexpr bool a_is_ahead = Order::loads_ahead && !Order::sweeps_b;
    constexpr bool b_is_ahead = Order::loads_ahead && Order::sweeps_b;
    auto next_a = a_.load(stage, first_k_, 0);
    auto next_b = b_.load(stage + LayoutA::bytes, first_k_, 0);
    TG_NO_UNROLL
    for (unsigned done = 0; done < config.tile.k; done += stride) {
      const unsigned k = done + first_k_;
      TG_UNROLL
      for (int step = 0; step < steps; ++step) {
        const auto a = a_is_ahead ? next_a : a_.load(stage, k, step);
        const auto b = b_is_ahead ? next_b : b_.load(stage + LayoutA::bytes, k, step);
        const unsigned next_k = step + 1 < steps ? k : (k + stride) % config.tile.k;
        if constexpr (a_is_ahead) next_a = a_.load(stage, next_k, (step + 1) % steps);
        if constexpr (b_is_ahead) next_b = b_.load(stage + LayoutA::bytes, next_k, (step + 1) % steps);
        multiply_step(sums, a, b);
      }
    }
  }

 private:
  static TG_DEVICE void multiply_step(Accumulators& sums, const typename IteratorA::Fragment& a,
                                      const typename IteratorB::Fragment& b) {
    TG_UNROLL
    for (int sweep = 0; sweep < Order::sweeps; ++sweep) {
      TG_UNROLL
      for (int turn = 0; turn < Order::length; ++turn) {
        const auto [i, j, k] = Order::at(sweep, turn);
        Value& sum = sums.columns[j][i];
        sum = isa::multiply_add(a[k][i], b[k][j], sum);
      }
    }
  }

  IteratorA a_;
  IteratorB b_;
  unsigned first_k_;
};

struct SimtLines {
  template <GemmConfig config>
  static constexpr KernelRow row() {
    return tma_fed_row<config, SimtLineWarp<config>>();
  }
};

}  // namespace tgblas
