// What one consumer warpgroup does with a stage: its 64 rows of A times all of B.
#pragma once

#include "iterator/warpgroup_tile_iterator.hpp"
#include "kernels/config.hpp"
#include "layout/mma_sum_map.hpp"

namespace tgblas {

constexpr GemmConfig hopper_config(DataType input, Shape tile, int stages) {
  return {.family = Family::hopper,
          .arch = 90,
          .input = input,
          .sum = DataType::f32,
          .instruction = {wgmma_rows, tile.n, 16},
          .tile = tile,
          .warps = {tile.m / wgmma_rows, 1, 1},
          .stages = stages,
          .needs_alignment = true};
}

template <GemmConfig config>
class HopperWarpgroup {
  using Input = TypeOf<config.input>;

 public:
  using LayoutA = OperandLayout<config.a, bytes_of<Input>, config.tile.m, config.tile.k>;
  using LayoutB = OperandLayout<config.b, bytes_of<Input>, config.tile.n, config.tile.k>;

  using SumMap = MmaSumMap<Shape{wgmma_rows, config.tile.n, config.tile.k}, Shape{4, 1, 1}>;
  static constexpr int sums_per_thread = config.tile.n / 2;
  static_assert(config.tile.m == config.warps.m * wgmma_rows);

  struct Accumulators {
    std::array<float, sums_per_thread> registers;

    [[nodiscard]] TG_DEVICE float at(int i, int j) const { return registers[j / 2 * 4 + i * 2 + j % 2]; }
  };

  TG_DEVICE explicit HopperWarpgroup(int index) : a_(index * wgmma_rows), b_(0) {}

  // Starts one group of wgmma. The first stage of a tile overwrites the sums, which saves clearing them.
  TG_DEVICE void multiply_async(Accumulators& sums, isa::SharedAddress stage, bool first) const {
    isa::wgmma_fence();
    TG_UNROLL
    for (int step = 0; step < WarpgroupTileIterator<LayoutA>::steps; ++step) {
      isa::wgmma<config.tile.n, Input, config.a, config.b>(
          sums.registers, a_.load(stage, step), b_.load(stage + LayoutA::bytes, step), !first || step > 0);
    }
    isa::wgmma_commit();
  }

 private:
  WarpgroupTileIterator<LayoutA> a_;
  WarpgroupTileIterator<LayoutB> b_;
};

}  // namespace tgblas
