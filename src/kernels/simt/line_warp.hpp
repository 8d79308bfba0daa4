// The simt family on sm_90: what one warp does with a stage that TMA has filled.
#pragma once

#include "iterator/line_warp_tile_iterator.hpp"
#include "kernels/common/tma_fed_kernel.hpp"
#include "kernels/simt/outer_product.hpp"
#include "layout/simt_sum_map.hpp"

namespace tgblas {

template <GemmConfig config>
class SimtLineWarp {
  using Value = TypeOf<config.sum>;
  static constexpr int vector = 16 / bytes_of<Value>;
  static constexpr int k_in_run = 8;

 public:
  using LayoutA = TmaLayout<config.a, bytes_of<Value>, config.tile.m, config.tile.k>;
  using LayoutB = TmaLayout<config.b, bytes_of<Value>, config.tile.n, config.tile.k>;
  using SumMap =
      SimtSumMap<config.tile, config.warps, vector, row_vector_of<LayoutA>, row_vector_of<LayoutB>>;
  using IteratorA = LineWarpTileIterator<LayoutA, Value, SumMap::row_span>;
  using IteratorB = LineWarpTileIterator<LayoutB, Value, SumMap::column_span>;

  struct Accumulators {
    std::array<std::array<Value, SumMap::rows>, SumMap::columns> columns;

    [[nodiscard]] TG_DEVICE Value at(int i, int j) const { return columns[j][i]; }
  };

  TG_DEVICE explicit SimtLineWarp(int thread)
      : a_(SumMap::origin(thread).row),
        b_(SumMap::origin(thread).column),
        first_run_(config.warps.k > 1 ? isa::broadcast(SumMap::k_slice(thread)) : 0) {}

  // conj(a) conj(b) is conj(a b), and a conj(b) is conj(conj(a) b). So the loop needs only two forms.
  TG_DEVICE void conjugate(bool a, bool b) {
    conjugates_a_ = a != b;
    conjugates_sums_ = b;
  }

  TG_DEVICE void multiply_stage(Accumulators& sums, isa::SharedAddress stage) const {
    if constexpr (is_complex_v<Value>) {
      if (conjugates_a_) return multiply_runs<true>(sums, stage);
    }
    multiply_runs<false>(sums, stage);
  }

  TG_DEVICE void finish(Accumulators& sums) const {
    if constexpr (is_complex_v<Value>) {
      TG_UNROLL
      for (int i = 0; i < SumMap::rows * SumMap::columns; ++i) {
        Value& sum = sums.columns[i / SumMap::rows][i % SumMap::rows];
        sum = conjugates_sums_ ? conjugated(sum) : sum;
      }
    }
  }

 private:
  // Warps that slice K take turns, a run at a time.
  template <bool conjugates_a>
  TG_DEVICE void multiply_runs(Accumulators& sums, isa::SharedAddress stage) const {
    TG_NO_UNROLL
    for (int turn = 0; turn < config.tile.k / (k_in_run * config.warps.k); ++turn) {
      const unsigned run = (turn * config.warps.k + first_run_) * k_in_run;
      TG_UNROLL
      for (int step = 0; step < k_in_run / vector; ++step) {
        const auto a = a_.load(stage, run, step);
        const auto b = b_.load(stage + LayoutA::bytes, run, step);
        TG_UNROLL
        for (int k = 0; k < vector; ++k) add_outer_product<conjugates_a>(sums.columns, a[k], b[k]);
      }
    }
  }

  IteratorA a_;
  IteratorB b_;
  int first_run_;
  bool conjugates_a_ = false;
  bool conjugates_sums_ = false;
};

struct SimtLines {
  template <GemmConfig config>
  static constexpr KernelRow row() {
    return tma_fed_row<config, SimtLineWarp<config>>();
  }
};

}  // namespace tgblas
