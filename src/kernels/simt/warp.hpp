// The simt family: what one warp does with a stage, by plain multiply-adds.
#pragma once

#include "iterator/skewed_tile_iterator.hpp"
#include "kernels/common/lockstep_launch.hpp"
#include "layout/simt_sum_map.hpp"

namespace tgblas {

template <GemmConfig config>
class SimtWarp {
  using Input = TypeOf<config.input>;
  using Sum = TypeOf<config.sum>;

 public:
  using LayoutA = SkewedTile<Input, config.a, config.tile.m, config.tile.k, Sum>;
  using LayoutB = SkewedTile<Input, config.b, config.tile.n, config.tile.k, Sum>;
  using SumMap = SimtSumMap<config.tile, config.warps, LayoutA::vector>;
  using IteratorA = SimtWarpTileIterator<LayoutA, SumMap::row_span, config.warps.k>;
  using IteratorB = SimtWarpTileIterator<LayoutB, SumMap::column_span, config.warps.k>;
  static constexpr int steps = IteratorA::steps;

  struct Fragments {
    typename IteratorA::Fragment a;
    typename IteratorB::Fragment b;
  };

  struct Accumulators {
    std::array<std::array<Sum, SumMap::rows>, SumMap::columns> columns;

    [[nodiscard]] TG_DEVICE Sum at(int i, int j) const { return columns[j][i]; }
  };

  TG_DEVICE explicit SimtWarp(int thread)
      : a_(SumMap::origin(thread).row, SumMap::k_slice(thread)),
        b_(SumMap::origin(thread).column, SumMap::k_slice(thread)) {}

  [[nodiscard]] TG_DEVICE Fragments load(isa::SharedAddress stage, int step) const {
    return {a_.load(stage, step), b_.load(stage + LayoutA::bytes, step)};
  }

  // Down one column and up the next: each multiply-add then reuses an operand of the one before,
  // which spares a read of the register file.
  static TG_DEVICE void multiply(Accumulators& sums, const Fragments& fragments) {
    TG_UNROLL
    for (int j = 0; j < SumMap::columns; ++j) {
      TG_UNROLL
      for (int turn = 0; turn < SumMap::rows; ++turn) {
        const int i = j % 2 == 0 ? turn : SumMap::rows - 1 - turn;
        sums.columns[j][i] = isa::multiply_add(fragments.a[i], fragments.b[j], sums.columns[j][i]);
      }
    }
  }

 private:
  IteratorA a_;
  IteratorB b_;
};

struct Simt {
  template <GemmConfig config>
  static constexpr KernelRow row() {
    return lockstep_row<config, SimtWarp<config>>();
  }
};

}  // namespace tgblas
