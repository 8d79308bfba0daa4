// Doubles on Hopper's tensor cores, from stages that TMA fills.
#pragma once

#include "iterator/double_warp_tile_iterator.hpp"
#include "kernels/common/tma_fed_kernel.hpp"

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

  struct Accumulators {
    std::array<std::array<isa::SumRegisters<double, 4>, IteratorB::halves>, IteratorA::halves / 2> registers;

    [[nodiscard]] TG_DEVICE double at(int i, int j) const {
      return registers[i / 2][j / 2][i % 2 * 2 + j % 2];
    }
  };

  TG_DEVICE explicit DoubleMmaWarp(int thread)
      : a_(SumMap::warp_of(thread).m, thread % warp_size),
        b_(SumMap::warp_of(thread).n, thread % warp_size) {}

  TG_DEVICE void multiply_stage(Accumulators& sums, isa::SharedAddress stage) const {
    TG_UNROLL
    for (int first = 0; first < IteratorA::steps; first += mma_k / 4) {
      std::array<isa::OperandRegisters<double, 16, mma_k>, IteratorA::halves / 2> a{};
      std::array<isa::OperandRegisters<double, 8, mma_k>, IteratorB::halves> b{};
      TG_UNROLL
      for (int step = 0; step < mma_k / 4; ++step) {
        const auto rows = a_.load(stage, first + step);
        const auto columns = b_.load(stage + LayoutA::bytes, first + step);
        TG_UNROLL
        for (int i = 0; i < 2 * IteratorA::halves; ++i) a[i / 4][4 * step + i % 4] = rows[i / 2][i % 2];
        TG_UNROLL
        for (int j = 0; j < 2 * IteratorB::halves; ++j) b[j / 2][2 * step + j % 2] = columns[j / 2][j % 2];
      }
      TG_UNROLL
      for (std::size_t i = 0; i < a.size(); ++i) {
        TG_UNROLL
        for (std::size_t j = 0; j < b.size(); ++j)
          isa::mma<16, mma_k, double, double>(sums.registers[i][j], a[i], b[j]);
      }
    }
  }

  static TG_DEVICE void finish(Accumulators& /*sums*/) {}

 private:
  IteratorA a_;
  IteratorB b_;
};

struct DoubleMma {
  template <GemmConfig config>
  static constexpr KernelRow row() {
    return tma_fed_row<config, DoubleMmaWarp<config>>();
  }
};

}  // namespace tgblas
