// What one consumer warpgroup does with a stage: its rows of A times all of B.
#pragma once

#include "iterator/warpgroup_tile_iterator.hpp"
#include "kernels/config.hpp"
#include "layout/mma_sum_map.hpp"

namespace tgblas {

template <GemmConfig config>
class HopperWarpgroup {
  using Input = TypeOf<config.input>;

 public:
  using LayoutA = OperandLayout<config.a, bytes_of<Input>, config.tile.m, config.tile.k>;
  using LayoutB = OperandLayout<config.b, bytes_of<Input>, config.tile.n, config.tile.k>;

  static constexpr int rows = config.tile.m / config.warps.m;
  static constexpr int wgmmas_down = rows / wgmma_rows;
  static constexpr int sums_per_thread = rows * config.tile.n / warpgroup_size;
  using SumMap = MmaSumMap<Shape{rows, config.tile.n, config.tile.k}, Shape{4, 1, 1}>;

  struct Accumulators {
    std::array<std::array<float, config.tile.n / 2>, wgmmas_down> registers;

    [[nodiscard]] TG_DEVICE float at(int i, int j) const {
      return registers[i / 2][j / 2 * 4 + i % 2 * 2 + j % 2];
    }

    TG_DEVICE void pin() {
      TG_UNROLL
      for (int i = 0; i < wgmmas_down; ++i) isa::pin_sums(registers[i]);
    }
  };

  TG_DEVICE explicit HopperWarpgroup(int index) : a_(index * rows), b_(0) {}

  // Starts one group of wgmma. The first stage of a tile overwrites the sums, which saves clearing them.
  TG_DEVICE void multiply_async(Accumulators& sums, isa::SharedAddress stage, bool first) const {
    isa::wgmma_fence();
    TG_UNROLL
    for (int step = 0; step < WarpgroupTileIterator<LayoutA>::steps; ++step) {
      TG_UNROLL
      for (int i = 0; i < wgmmas_down; ++i) {
        isa::wgmma<config.tile.n, Input, config.a, config.b>(
            sums.registers[i], a_.load(stage, step, i * wgmma_rows), b_.load(stage + LayoutA::bytes, step),
            !first || step > 0);
      }
    }
    isa::wgmma_commit();
  }

 private:
  WarpgroupTileIterator<LayoutA> a_;
  WarpgroupTileIterator<LayoutB> b_;
};

}  // namespace tgblas
