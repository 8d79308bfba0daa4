// Doubles on Hopper's tensor cores. An instruction is deeper than the 32 bytes of the other types' step.
#pragma once

#include "iterator/double_warp_tile_iterator.hpp"
#include "kernels/config.hpp"

namespace tgblas {

template <GemmConfig config>
class DoubleMmaWarp {
  static constexpr int mma_k = config.instruction.k;

 public:
  using LayoutA = TmaLayout<config.a, 8, config.tile.m, config.tile.k>;
  using LayoutB = TmaLayout<config.b, 8, config.tile.n, config.tile.k>;
  using IteratorA = DoubleWarpTileIterator<LayoutA, config.warps.m>;
  using IteratorB = DoubleWarpTileIterator<LayoutB, config.warps.n>;
  using SumMap = MmaSumMap<config.tile, config.warps>;

  static constexpr int steps = config.tile.k / mma_k;

  struct Fragments {
    std::array<isa::OperandRegisters<double, 16, mma_k>, IteratorA::halves / 2> a;
    std::array<isa::OperandRegisters<double, 8, mma_k>, IteratorB::halves> b;
  };

  struct Accumulators {
    std::array<std::array<isa::SumRegisters<double, 4>, IteratorB::halves>, IteratorA::halves / 2> registers;

    [[nodiscard]] TG_DEVICE double at(int i, int j) const {
      return registers[i / 2][j / 2][i % 2 * 2 + j % 2];
    }
  };

  TG_DEVICE explicit DoubleMmaWarp(int thread)
      : a_(SumMap::warp_of(thread).m, thread % warp_size),
        b_(SumMap::warp_of(thread).n, thread % warp_size) {}

  [[nodiscard]] TG_DEVICE Fragments load(isa::SharedAddress stage, int step) const {
    Fragments fragments{};
    TG_UNROLL
    for (int four = 0; four < mma_k / 4; ++four) {
      const auto rows = a_.load(stage, step * mma_k / 4 + four);
      const auto columns = b_.load(stage + LayoutA::bytes, step * mma_k / 4 + four);
      TG_UNROLL
      for (int i = 0; i < 2 * IteratorA::halves; ++i)
        fragments.a[i / 4][4 * four + i % 4] = rows[i / 2][i % 2];
      TG_UNROLL
      for (int j = 0; j < 2 * IteratorB::halves; ++j)
        fragments.b[j / 2][2 * four + j % 2] = columns[j / 2][j % 2];
    }
    return fragments;
  }

  static TG_DEVICE void multiply(Accumulators& sums, const Fragments& fragments) {
    TG_UNROLL
    for (int i = 0; i < IteratorA::halves / 2; ++i) {
      TG_UNROLL
      for (int j = 0; j < IteratorB::halves; ++j)
        isa::mma<16, mma_k, double, double>(sums.registers[i][j], fragments.a[i], fragments.b[j]);
    }
  }

 private:
  IteratorA a_;
  IteratorB b_;
};

}  // namespace tgblas
