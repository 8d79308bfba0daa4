// The volta family: what one warp does with a stage, on the first tensor cores.
#pragma once

#include "iterator/volta_warp_tile_iterator.hpp"
#include "kernels/common/lockstep_launch.hpp"
#include "layout/volta_sum_map.hpp"

namespace tgblas {

template <GemmConfig config>
class VoltaWarp {
  using Sum = TypeOf<config.sum>;
  static_assert(config.input == DataType::f16);

 public:
  using LayoutA = VoltaLayout<config.a, config.tile.m, config.tile.k>;
  using LayoutB = VoltaLayout<config.b, config.tile.n, config.tile.k>;
  using SumMap = VoltaSumMap<config.tile, config.warps, Sum, config.order>;
  using IteratorA = VoltaWarpTileIterator<LayoutA, SumMap::row_span>;
  using IteratorB = VoltaWarpTileIterator<LayoutB, SumMap::column_span>;
  static constexpr int steps = IteratorA::steps;

  struct Fragments {
    typename IteratorA::Fragment a;
    typename IteratorB::Fragment b;
  };

  struct Accumulators {
    std::array<std::array<isa::SumRegisters<Sum, 8>, IteratorB::instructions>, IteratorA::instructions>
        registers;

    [[nodiscard]] TG_DEVICE float at(int i, int j) const {
      const auto [instruction, index] = SumMap::source(i, j);
      return sum_at<Sum>(registers[instruction.row][instruction.column], index);
    }
  };

  TG_DEVICE explicit VoltaWarp(int thread)
      : a_(SumMap::quad_origin(thread).row, thread % warp_size),
        b_(SumMap::quad_origin(thread).column, thread % warp_size) {}

  [[nodiscard]] TG_DEVICE Fragments load(isa::SharedAddress stage, int step) const {
    return {a_.load(stage, step), b_.load(stage + LayoutA::bytes, step)};
  }

  static TG_DEVICE void multiply(Accumulators& sums, const Fragments& fragments) {
    TG_UNROLL
    for (int half = 0; half < 2; ++half) {
      TG_UNROLL
      for (int i = 0; i < IteratorA::instructions; ++i) {
        TG_UNROLL
        for (int j = 0; j < IteratorB::instructions; ++j) {
          multiply(sums.registers[i][j], fragments.a[half][i], fragments.b[half][j]);
        }
      }
    }
  }

 private:
  // The operand that runs along C's lines is the instruction's second, as VoltaSumMap explains.
  static TG_DEVICE void multiply(isa::SumRegisters<Sum, 8>& sums, const isa::Registers<2>& a,
                                 const isa::Registers<2>& b) {
    if constexpr (config.order == OutputOrder::column_major) {
      isa::mma_quad_pairs<config.b, config.a, Sum>(sums, b, a);
    } else {
      isa::mma_quad_pairs<config.a, config.b, Sum>(sums, a, b);
    }
  }

  IteratorA a_;
  IteratorB b_;
};

struct Volta {
  template <GemmConfig config>
  static constexpr KernelRow row() {
    return lockstep_row<config, VoltaWarp<config>>();
  }
};

}  // namespace tgblas
