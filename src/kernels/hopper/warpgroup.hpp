// What one consumer warpgroup does with a stage: its 64 rows of A times all of B.
#pragma once

#include "iterator/warp_tile_iterator.hpp"
#include "iterator/warpgroup_tile_iterator.hpp"
#include "kernels/hopper/variants.hpp"
#include "layout/mma_sum_map.hpp"

namespace tgblas {

constexpr GemmConfig hopper_config(DataType input, Shape tile, int stages) {
  return {.family = Family::hopper,
          .arch = 90,
          .input = input,
          .sum = input == DataType::i8 ? DataType::i32 : DataType::f32,
          .instruction = {wgmma_rows, tile.n, 32 / size_of(input)},
          .tile = tile,
          .warps = {tile.m / wgmma_rows, 1, 1},
          .stages = stages,
          .needs_alignment = true};
}

// wgmma transposes only 16-bit operands.
constexpr bool wgmma_can_read(DataType input, Major major) {
  return size_of(input) == 2 || major == Major::crosswise;
}

// A warpgroup's 64 rows of the tile.
template <GemmConfig config, bool paired_rows = false>
struct WarpgroupSums {
  using Sum = TypeOf<config.sum>;
  using SumMap = MmaSumMap<Shape{wgmma_rows, config.tile.n, config.tile.k}, Shape{4, 1, 1}, paired_rows>;
  static constexpr int sums_per_thread = config.tile.n / 2;
  static_assert(config.tile.m == config.warps.m * wgmma_rows);

  struct Accumulators {
    std::array<Sum, sums_per_thread> registers;

    static constexpr int index_of(int i, int j) { return j / 2 * 4 + i * 2 + j % 2; }
    [[nodiscard]] TG_DEVICE Sum at(int i, int j) const { return registers[index_of(i, j)]; }
    [[nodiscard]] TG_DEVICE Sum& at(int i, int j) { return registers[index_of(i, j)]; }
  };
};

// The tensor cores read both operands where they lie.
template <GemmConfig config>
class HopperWarpgroup : public WarpgroupSums<config> {
  using Input = TypeOf<config.input>;
  // TMA is slow to bring short lines, so it brings whole panels.
  static constexpr int rows_of_b = has_variants(config) && config.b == Major::congruous
                                       ? ceil_div(config.tile.n, panel_columns) * panel_columns
                                       : config.tile.n;

 public:
  using LayoutA = TmaLayout<config.a, bytes_of<Input>, config.tile.m, config.tile.k>;
  using LayoutB = TmaLayout<config.b, bytes_of<Input>, rows_of_b, config.tile.k>;
  using typename WarpgroupSums<config>::Accumulators;
  static constexpr int other_registers = 0;  // that a thread needs beside its sums

  TG_DEVICE explicit HopperWarpgroup(int index) : a_(index * wgmma_rows), b_(0) {}

  // Starts one group of wgmma. The first stage of a tile overwrites the sums, which saves clearing them.
  template <int width = config.tile.n>
  TG_DEVICE void multiply_async(Accumulators& sums, isa::SharedAddress stage, bool first) const {
    isa::wgmma_fence();
    TG_UNROLL
    for (int step = 0; step < WarpgroupTileIterator<LayoutA>::steps; ++step) {
      isa::wgmma<width, Input, config.a, config.b>(sums.registers, a_.load(stage, step),
                                                   b_.load(stage + LayoutA::bytes, step), !first || step > 0);
    }
    isa::wgmma_commit();
  }

 private:
  WarpgroupTileIterator<LayoutA> a_;
  WarpgroupTileIterator<LayoutB> b_;
};

// A congruous A of tf32 or int8 is transposed on its way through registers. A stage goes in two halves,
// so that one half's registers are loaded while the tensor cores read the other's.
template <GemmConfig config>
class TransposingWarpgroup : public WarpgroupSums<config, config.input == DataType::i8> {
  using Input = TypeOf<config.input>;
  static constexpr bool has_bytes = config.input == DataType::i8;

 public:
  using LayoutA = TmaLayout<Major::congruous, bytes_of<Input>, config.tile.m, config.tile.k>;
  using LayoutB = TmaLayout<Major::crosswise, bytes_of<Input>, config.tile.n, config.tile.k>;
  using typename WarpgroupSums<config, has_bytes>::Accumulators;
  static constexpr int steps = WarpgroupTileIterator<LayoutB>::steps;
  static constexpr int other_registers = 4 * steps;

  TG_DEVICE explicit TransposingWarpgroup(int /*index*/) : a_(rows_of(isa::thread_index())), b_(0) {}

  // Starts the first half. Only the second half of the stage before may be pending.
  TG_DEVICE void multiply_async(Accumulators& sums, isa::SharedAddress stage, bool first) {
    start<0>(sums, stage, first);
  }

  // Only the first half may be pending.
  TG_DEVICE void multiply_rest_async(Accumulators& sums, isa::SharedAddress stage) {
    start<steps / 2>(sums, stage, false);
  }

 private:
  using IteratorA =
      std::conditional_t<has_bytes,
                         WarpTileIterator<LayoutA, QuarterOrder::rows_first, 4 * config.warps.m, 1>,
                         FloatRowsIterator<LayoutA>>;

  static TG_DEVICE IteratorA rows_of(int thread) {
    if constexpr (has_bytes) {
      return {thread / warp_size, 0, thread % warp_size};
    } else {
      return {thread / warp_size * group_rows, thread % warp_size};
    }
  }

  template <int first_step>
  TG_DEVICE void start(Accumulators& sums, isa::SharedAddress stage, bool overwrites) {
    constexpr int end = first_step + steps / 2;
    TG_UNROLL
    for (int step = first_step; step < end; ++step) fragments_[step] = a_.load(stage, step)[0];
    TG_UNROLL
    for (int step = first_step; step < end; ++step) isa::pin_sums(fragments_[step]);
    isa::sync_warp();  // One lane will release the stage for all.
    isa::wgmma_fence();
    TG_UNROLL
    for (int step = first_step; step < end; ++step) {
      isa::wgmma<config.tile.n, Input>(sums.registers, fragments_[step],
                                       b_.load(stage + LayoutA::bytes, step), !overwrites || step > 0);
    }
    isa::wgmma_commit();
  }

  IteratorA a_;
  WarpgroupTileIterator<LayoutB> b_;
  std::array<isa::Registers<4>, steps> fragments_{};
};

}  // namespace tgblas
