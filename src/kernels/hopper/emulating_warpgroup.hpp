// A consumer that multiplies floats in bf16 parts, as accurately as plain multiply-adds would.
#pragma once

#include <limits>

#include "iterator/float_parts.hpp"
#include "iterator/with_constant.hpp"
#include "kernels/hopper/warpgroup.hpp"

namespace tgblas {

// A stage is one run of parts_layout.hpp. Its sums leave the tensor cores at once, before they can drift.
template <GemmConfig config>
class EmulatingWarpgroup : public WarpgroupSums<config> {
  using Base = WarpgroupSums<config>;
  static_assert(config.tile.k == parts_run);

 public:
  using LayoutA = Crosswise<2, config.tile.m, float_parts * parts_run>;
  using LayoutB = Crosswise<2, config.tile.n, float_parts * parts_run>;
  using typename Base::Accumulators;
  static constexpr int other_registers = Base::sums_per_thread;

  TG_DEVICE explicit EmulatingWarpgroup(int index) : a_(index * wgmma_rows), b_(0) {}

  // Overwrites `piece`. Parts i and j make a product of 2^(-8 (i + j)) of the whole at most, so those with
  // i + j > 2 are left out. The small ones go first, while the sums that they are truncated to are small too.
  TG_DEVICE void multiply_async(Accumulators& piece, isa::SharedAddress stage) const {
    constexpr int steps = parts_run / 16;
    isa::wgmma_fence();
    TG_UNROLL
    for (int order = float_parts - 1; order >= 0; --order) {
      TG_UNROLL
      for (int turn = 0; turn < (order + 1) * steps; ++turn) {
        const int part = turn / steps;
        const int step = turn % steps;
        isa::wgmma<config.tile.n, BFloat16, Major::crosswise, Major::crosswise>(
            piece.registers, a_.load(stage, part * steps + step),
            b_.load(stage + LayoutA::bytes, (order - part) * steps + step),
            order < float_parts - 1 || turn > 0);
      }
    }
    isa::wgmma_commit();
  }

  // Undoes the scaling of the parts. A sum that is not finite, or would be subnormal, is computed again
  // plainly from the rows of `a` and `b`, which start at its first k. `first` is this thread's first sum.
  static TG_DEVICE void finish(Accumulators& sums, const GlobalMatrix& a, const GlobalMatrix& b,
                               RowColumn first, int runs) {
    static_assert(Base::sums_per_thread <= 64);
    std::uint64_t spoilt = 0;
    TG_UNROLL
    for (int i = 0; i < Base::sums_per_thread; ++i) {
      spoilt |= is_ordinary(sums.registers[i]) ? 0 : std::uint64_t{1} << i;
      sums.registers[i] *= 1 / (parts_scale * parts_scale);
    }
    // Four sums make a square: rows 0 and 8 of columns 0 and 1. Past the edge, they may hold anything.
    TG_NO_UNROLL
    for (int square = 0; spoilt != 0; ++square, spoilt >>= 4) {
      const RowColumn at{first.row, first.column + 8 * square};
      const unsigned rows = at.row + 8 < a.extent.strided ? 0b1111 : at.row < a.extent.strided ? 0b0011 : 0;
      const unsigned columns = at.column + 1 < b.extent.strided ? 0b1111
                               : at.column < b.extent.strided   ? 0b0101
                                                                : 0;
      const unsigned wanted = static_cast<unsigned>(spoilt) & rows & columns;
      if (wanted == 0) continue;
      const std::array<float, 4> plain = multiply_plainly(a, b, at, runs);
      with_constant<Base::sums_per_thread / 4>(square, [&](auto constant) {
        TG_UNROLL
        for (int i = 0; i < 4; ++i) {
          if ((wanted >> i & 1U) != 0) sums.registers[4 * constant + i] = plain[i];
        }
      });
    }
  }

 private:
  static TG_DEVICE bool is_ordinary(float scaled) {
    const float size = __builtin_fabsf(scaled);
    return size == 0 || (0x1p-126F * parts_scale * parts_scale <= size && size < 0x1p127F);
  }

  // One square. These too are added up a run at a time, which rounds less than one long sum does. But a
  // sum that has overflowed goes on as one, so that a later run cannot turn its infinity into a NaN.
  static TG_DEVICE std::array<float, 4> multiply_plainly(const GlobalMatrix& a, const GlobalMatrix& b,
                                                         RowColumn at, int runs) {
    const std::array rows{PartsIterator(a, at.row), PartsIterator(a, at.row + 8)};
    const std::array columns{PartsIterator(b, at.column), PartsIterator(b, at.column + 1)};
    std::array<float, 4> totals{};
    std::array<float, 4> pieces{};
    TG_NO_UNROLL
    for (int k = 0; k < runs * parts_run; k += 8) {
      const std::array of_a{rows[0].load(k), rows[1].load(k)};
      const std::array of_b{columns[0].load(k), columns[1].load(k)};
      TG_UNROLL
      for (int i = 0; i < 4; ++i) {
        TG_UNROLL
        for (int step = 0; step < 8; ++step)
          pieces[i] = isa::multiply_add(joined(of_a[i / 2], step), joined(of_b[i % 2], step), pieces[i]);
        if ((k + 8) % parts_run != 0) continue;
        totals[i] += pieces[i];
        pieces[i] = __builtin_fabsf(totals[i]) <= std::numeric_limits<float>::max() ? 0 : totals[i];
      }
    }
    return totals;
  }

  WarpgroupTileIterator<LayoutA> a_;
  WarpgroupTileIterator<LayoutB> b_;
};

}  // namespace tgblas
