// Complex doubles on Hopper's tensor cores: four real products make one complex one.
#pragma once

#include "iterator/double_warp_tile_iterator.hpp"
#include "kernels/common/lockstep_launch.hpp"

namespace tgblas {

template <GemmConfig config>
class ComplexMmaWarp {
  static constexpr std::uint32_t sign_bit = 0x80000000;

 public:
  using LayoutA = TmaLayout<config.a, 16, config.tile.m, config.tile.k>;
  using LayoutB = TmaLayout<config.b, 16, config.tile.n, config.tile.k>;
  using IteratorA = DoubleWarpTileIterator<LayoutA, config.warps.m>;
  using IteratorB = DoubleWarpTileIterator<LayoutB, config.warps.n>;
  using SumMap = MmaSumMap<config.tile, config.warps>;
  static constexpr int steps = IteratorA::steps;

  struct Fragments {
    typename IteratorA::Fragment a;
    typename IteratorB::Fragment b;
  };

  struct Accumulators {
    using Part =
        std::array<std::array<isa::SumRegisters<double, 4>, IteratorB::halves>, IteratorA::halves / 2>;
    Part real;
    Part imaginary;

    [[nodiscard]] TG_DEVICE Complex<double> at(int i, int j) const {
      const int index = i % 2 * 2 + j % 2;
      return {real[i / 2][j / 2][index], imaginary[i / 2][j / 2][index]};
    }
  };

  TG_DEVICE explicit ComplexMmaWarp(int thread)
      : a_(SumMap::warp_of(thread).m, thread % warp_size),
        b_(SumMap::warp_of(thread).n, thread % warp_size) {}

  // cp.async copies tiles as they are, so conjugation waits until they are in registers.
  TG_DEVICE void conjugate(bool a, bool b) {
    flip_a_ = a ? sign_bit : 0;
    flip_b_ = b ? sign_bit : 0;
  }

  [[nodiscard]] TG_DEVICE Fragments load(isa::SharedAddress stage, int step) const {
    return {a_.load(stage, step), b_.load(stage + LayoutA::bytes, step)};
  }

  TG_DEVICE void multiply(Accumulators& sums, const Fragments& fragments) const {
    TG_UNROLL
    for (int i = 0; i < IteratorA::halves / 2; ++i) {
      const isa::Words<16>& upper = fragments.a[2 * i];
      const isa::Words<16>& lower = fragments.a[2 * i + 1];
      const isa::Registers<4> a_real{upper[0], upper[1], lower[0], lower[1]};
      const isa::Registers<4> a_imaginary{upper[2], upper[3] ^ flip_a_, lower[2], lower[3] ^ flip_a_};
      TG_UNROLL
      for (int j = 0; j < IteratorB::halves; ++j) {
        const isa::Words<16>& b = fragments.b[j];
        mma(sums.real[i][j], a_real, {b[0], b[1]});
        mma(sums.imaginary[i][j], a_real, {b[2], b[3] ^ flip_b_});
      }
      TG_UNROLL
      for (int j = 0; j < IteratorB::halves; ++j) {
        const isa::Words<16>& b = fragments.b[j];
        mma(sums.real[i][j], a_imaginary, {b[2], b[3] ^ flip_b_ ^ sign_bit});
        mma(sums.imaginary[i][j], a_imaginary, {b[0], b[1]});
      }
    }
  }

 private:
  static TG_DEVICE void mma(isa::SumRegisters<double, 4>& sums, const isa::Registers<4>& a,
                            const isa::Registers<2>& b) {
    isa::mma<16, 4, double, double>(sums, a, b);
  }

  IteratorA a_;
  IteratorB b_;
  std::uint32_t flip_a_ = 0;
  std::uint32_t flip_b_ = 0;
};

struct ComplexMma {
  template <GemmConfig config>
  static constexpr KernelRow row() {
    return lockstep_row<config, ComplexMmaWarp<config>>();
  }
};

}  // namespace tgblas
