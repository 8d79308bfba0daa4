// The mma_sync family: what one warp does with a stage, from Turing on and for every input type.
#pragma once

#include "iterator/elements.hpp"
#include "iterator/warp_tile_iterator.hpp"
#include "kernels/common/lockstep_launch.hpp"

namespace tgblas {

template <GemmConfig config>
class MmaSyncWarp {
  using Input = TypeOf<config.input>;
  using Sum = TypeOf<config.sum>;
  static constexpr int mma_m = config.instruction.m;
  static constexpr int mma_k = config.instruction.k;

  // The quarters that one instruction takes. Turing's are half a step deep.
  static constexpr int row_halves = mma_m / 8;
  static constexpr int k_halves = mma_k * bytes_of<Input> / 16;
  static constexpr QuarterOrder order_a =
      row_halves == 2 && sizeof(Input) < 8 ? QuarterOrder::rows_first : QuarterOrder::k_first;
  static constexpr QuarterOrder order_b = QuarterOrder::k_first;

 public:
  using LayoutA = OperandLayout<config.a, bytes_of<Input>, config.tile.m, config.tile.k>;
  using LayoutB = OperandLayout<config.b, bytes_of<Input>, config.tile.n, config.tile.k>;
  using IteratorA = WarpTileIterator<LayoutA, order_a, config.warps.m, config.warps.k>;
  using IteratorB = WarpTileIterator<LayoutB, order_b, config.warps.n, config.warps.k>;
  using SumMap = MmaSumMap<config.tile, config.warps, IteratorA::paired, IteratorB::paired>;
  static constexpr int steps = IteratorA::steps;

  struct Fragments {
    typename IteratorA::Fragment a;
    typename IteratorB::Fragment b;
  };

  static constexpr int mmas_down = SumMap::rows / row_halves;
  static constexpr int mmas_across = SumMap::columns / 2;

  struct Accumulators {
    std::array<std::array<isa::SumRegisters<Sum, 2 * row_halves>, mmas_across>, mmas_down> registers;

    [[nodiscard]] TG_DEVICE Widened<Sum> at(int i, int j) const {
      const int column = SumMap::issue_order(j);
      return sum_at<Sum>(registers[i / row_halves][column / 2], i % row_halves * 2 + column % 2);
    }
  };

  TG_DEVICE explicit MmaSyncWarp(int thread)
      : a_(SumMap::warp_of(thread).m, SumMap::warp_of(thread).k, thread % warp_size),
        b_(SumMap::warp_of(thread).n, SumMap::warp_of(thread).k, thread % warp_size) {}

  [[nodiscard]] TG_DEVICE Fragments load(isa::SharedAddress stage, int step) const {
    return {a_.load(stage, step), b_.load(stage + LayoutA::bytes, step)};
  }

  static TG_DEVICE void multiply(Accumulators& sums, Fragments fragments) {
    if constexpr (std::is_same_v<Input, float>) {
      round_to_tf32(fragments.a);
      round_to_tf32(fragments.b);
    }
    TG_UNROLL
    for (int k_half = 0; k_half < 2; k_half += k_halves) {
      TG_UNROLL
      for (int i = 0; i < mmas_down; ++i) {
        const auto a = operand<row_halves, order_a>(fragments.a, i * row_halves, k_half);
        TG_UNROLL
        for (int j = 0; j < mmas_across; ++j) {
          isa::mma<mma_m, mma_k, Input, Sum>(sums.registers[i][j], a,
                                             operand<1, order_b>(fragments.b, j, k_half));
        }
      }
    }
  }

 private:
  // The registers of one instruction's operand: `halves` times 8 rows, from 8 * first_half on.
  template <int halves, QuarterOrder order, class Fragment>
  static TG_DEVICE isa::Registers<halves * k_halves> operand(const Fragment& fragment, int first_half,
                                                             int k_half) {
    isa::Registers<halves * k_halves> registers{};
    TG_UNROLL
    for (int i = 0; i < halves * k_halves; ++i) {
      const int down = order == QuarterOrder::rows_first ? i % halves : i / k_halves;
      const int along = order == QuarterOrder::rows_first ? i / halves : i % k_halves;
      registers[i] = fragment[first_half / 2][quarter(order, first_half % 2 + down, k_half + along)];
    }
    return registers;
  }

  template <std::size_t groups>
  static TG_DEVICE void round_to_tf32(std::array<isa::Registers<4>, groups>& fragment) {
    TG_UNROLL
    for (std::size_t i = 0; i < 4 * groups; ++i)
      fragment[i / 4][i % 4] = isa::round_to_tf32(fragment[i / 4][i % 4]);
  }

  IteratorA a_;
  IteratorB b_;
};

struct MmaSync {
  template <GemmConfig config>
  static constexpr KernelRow row() {
    return lockstep_row<config, MmaSyncWarp<config>>();
  }
};

}  // namespace tgblas
