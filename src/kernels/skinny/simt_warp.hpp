// What one warp of a skinny kernel does with a stage, by plain multiply-adds.
#pragma once

#include "iterator/square_warp_tile_iterator.hpp"
#include "kernels/config.hpp"
#include "layout/simt_sum_map.hpp"

namespace tgblas {

// Tiles keep the order of global memory, unlike the simt family's, so cp.async can keep many in flight.
template <GemmConfig config>
class SkinnySimtWarp {
  using Value = TypeOf<config.sum>;
  static constexpr int vector = 16 / bytes_of<Value>;
  static_assert(config.input == config.sum);

 public:
  using LayoutA = SquaresLayout<config.a, bytes_of<Value>, config.tile.m, config.tile.k>;
  using LayoutB = SquaresLayout<config.b, bytes_of<Value>, config.tile.n, config.tile.k>;
  using SumMap = SimtSumMap<config.tile, config.warps, vector>;
  using IteratorA = SquareWarpTileIterator<LayoutA, Value, SumMap::row_span, config.warps.k>;
  using IteratorB = SquareWarpTileIterator<LayoutB, Value, SumMap::column_span, config.warps.k>;
  static constexpr int steps = IteratorA::steps;

  struct Fragments {
    typename IteratorA::Fragment a;
    typename IteratorB::Fragment b;
  };

  struct Accumulators {
    std::array<std::array<Value, SumMap::rows>, SumMap::columns> columns;

    [[nodiscard]] TG_DEVICE Value at(int i, int j) const { return columns[j][i]; }
  };

  TG_DEVICE explicit SkinnySimtWarp(int thread)
      : a_(SumMap::origin(thread).row, SumMap::k_slice(thread)),
        b_(SumMap::origin(thread).column, SumMap::k_slice(thread)) {}

  TG_DEVICE void conjugate(bool a, bool b) {
    a_.conjugate(a);
    b_.conjugate(b);
  }

  [[nodiscard]] TG_DEVICE Fragments load(isa::SharedAddress stage, int step) const {
    return {a_.load(stage, step), b_.load(stage + LayoutA::bytes, step)};
  }

  static TG_DEVICE void multiply(Accumulators& sums, const Fragments& fragments) {
    TG_UNROLL
    for (int k = 0; k < vector; ++k) {
      TG_UNROLL
      for (int j = 0; j < SumMap::columns; ++j) {
        TG_UNROLL
        for (int i = 0; i < SumMap::rows; ++i)
          sums.columns[j][i] = isa::multiply_add(fragments.a[k][i], fragments.b[k][j], sums.columns[j][i]);
      }
    }
  }

 private:
  IteratorA a_;
  IteratorB b_;
};

}  // namespace tgblas
