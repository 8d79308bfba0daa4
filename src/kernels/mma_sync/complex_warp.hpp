// Complex numbers on Hopper's tensor cores for doubles. Floats are widened as they leave shared memory, and
// their sums are rounded once, at the end.
//
// A complex product is a real 2 x 2 matrix times a vector:
//
//   | real      |   | a.real       -a.imaginary |   | b.real      |
//   | imaginary | = | a.imaginary   a.real      | x | b.imaginary |
//
// A lane's first four registers of the instruction's A are such a matrix, column by column, and its first two
// of B such a vector. So elements stay in the registers that they were loaded into, and only the second
// column is made. An instruction of 16 x 8 x 2k real products then does 8 x 8 x k complex ones.
#pragma once

#include <bit>

#include "iterator/double_warp_tile_iterator.hpp"
#include "kernels/config.hpp"

namespace tgblas {

template <GemmConfig config>
class ComplexMmaWarp {
  using Value = TypeOf<config.input>;
  static constexpr int mma_k = config.instruction.k;
  static constexpr int depth = mma_k / 8;  // a lane's elements along K in one instruction

 public:
  using LayoutA = TmaLayout<config.a, bytes_of<Value>, config.tile.m, config.tile.k>;
  using LayoutB = TmaLayout<config.b, bytes_of<Value>, config.tile.n, config.tile.k>;
  using IteratorA = DoubleWarpTileIterator<LayoutA, config.warps.m>;
  using IteratorB = DoubleWarpTileIterator<LayoutB, config.warps.n>;
  using SumMap = MmaSumMap<config.tile, config.warps>;
  static constexpr int steps = IteratorA::steps / depth;

  struct Fragments {
    std::array<typename IteratorA::Fragment, depth> a;
    std::array<typename IteratorB::Fragment, depth> b;
  };

  // An instruction gives a lane the real parts of two columns, and then their imaginary parts.
  struct Accumulators {
    std::array<std::array<isa::SumRegisters<double, 4>, IteratorB::halves>, IteratorA::halves> registers;

    [[nodiscard]] TG_DEVICE Value at(int i, int j) const {
      return narrowed<Value>({registers[i][j / 2][j % 2], registers[i][j / 2][2 + j % 2]});
    }
  };

  TG_DEVICE explicit ComplexMmaWarp(int thread)
      : a_(SumMap::warp_of(thread).m, thread % warp_size),
        b_(SumMap::warp_of(thread).n, thread % warp_size) {}

  // Negating the second column conjugates b. And conj(a) b is conj(a conj(b)), which finish() completes.
  TG_DEVICE void conjugate(bool a, bool b) {
    negates_column_ = a != b;
    conjugates_sums_ = a;
  }

  [[nodiscard]] TG_DEVICE Fragments load(isa::SharedAddress stage, int step) const {
    Fragments fragments{};
    TG_UNROLL
    for (int k = 0; k < depth; ++k) {
      fragments.a[k] = a_.load(stage, step * depth + k);
      fragments.b[k] = b_.load(stage + LayoutA::bytes, step * depth + k);
    }
    return fragments;
  }

  TG_DEVICE void multiply(Accumulators& sums, const Fragments& fragments) const {
    std::array<Vectors, IteratorB::halves> b{};
    TG_UNROLL
    for (int j = 0; j < IteratorB::halves; ++j) {
      TG_UNROLL
      for (int k = 0; k < depth; ++k) b[j][k] = widened(fragments.b[k][j]);
    }
    TG_UNROLL
    for (int i = 0; i < IteratorA::halves; ++i) {
      Matrices a{};
      TG_UNROLL
      for (int k = 0; k < depth; ++k) a[k] = matrix_of(widened(fragments.a[k][i]));
      TG_UNROLL
      for (int j = 0; j < IteratorB::halves; ++j) mma(sums.registers[i][j], a, b[j]);
    }
  }

  TG_DEVICE void finish(Accumulators& sums) const {
    if (!conjugates_sums_) return;
    TG_UNROLL
    for (int i = 0; i < IteratorA::halves * IteratorB::halves; ++i) {
      auto& four = sums.registers[i / IteratorB::halves][i % IteratorB::halves];
      four = {four[0], four[1], -four[2], -four[3]};
    }
  }

 private:
  using Matrices = std::array<std::array<double, 4>, depth>;
  using Vectors = std::array<Complex<double>, depth>;

  static TG_DEVICE Complex<double> widened(const isa::Words<bytes_of<Value>>& element) {
    const auto value = std::bit_cast<Value>(element);
    return {value.real, value.imaginary};
  }

  [[nodiscard]] TG_DEVICE std::array<double, 4> matrix_of(Complex<double> a) const {
    return {a.real, a.imaginary, isa::negated_if(!negates_column_, a.imaginary),
            isa::negated_if(negates_column_, a.real)};
  }

  static TG_DEVICE void mma(isa::SumRegisters<double, 4>& sums, const Matrices& a, const Vectors& b) {
    isa::mma<16, mma_k, double, double>(sums, std::bit_cast<isa::OperandRegisters<double, 16, mma_k>>(a),
                                        std::bit_cast<isa::OperandRegisters<double, 8, mma_k>>(b));
  }

  IteratorA a_;
  IteratorB b_;
  bool negates_column_ = false;
  bool conjugates_sums_ = false;
};

}  // namespace tgblas
