// A warp of the tiny family, which sums a tile of 16-bit products on the tensor cores.
#pragma once

#include "kernels/common/unit.hpp"
#include "kernels/tiny/kernel.hpp"

namespace tgblas {

// B is the instruction's first operand, so that a lane's two neighbouring sums are neighbours in C.
template <GemmConfig config>
class TinyMmaWorker {
  using Input = TypeOf<config.input>;
  static constexpr int side = config.tile.k;  // of a fragment
  static constexpr int rows = config.tile.m / side;
  static constexpr int columns = config.tile.n / side;
  static constexpr int halves = side / 8;
  using Fragments = ImageFragmentIterator<side>;

 public:
  static TG_DEVICE int index() { return isa::broadcast(isa::thread_index() / warp_size); }

  TG_DEVICE TinyMmaWorker(RowColumn tile, const ImageOperand& a, const ImageOperand& b)
      : origin_{tile.row * config.tile.m, tile.column * config.tile.n} {
    const Fragments of_a(a, lane());
    const Fragments of_b(b, lane());
    if (a.depth == 0) return;
    if (of_a.can_load_lines() && of_b.can_load_lines()) {
      multiply<true>(of_a, of_b, a.depth);
    } else {
      multiply<false>(of_a, of_b, a.depth);
    }
  }

  template <class Epilogue>
  TG_DEVICE void store(const Epilogue& epilogue) const {
    if (epilogue.template takes_vectors<2>()) {
      for_each_pair([&](RowColumn at, std::array<float, 2> pair) {
        if (epilogue.contains(at)) epilogue.store_vector(at, pair);
      });
    } else {
      for_each_pair([&](RowColumn at, std::array<float, 2> pair) {
        const RowColumn below{at.row + 1, at.column};
        if (epilogue.contains(at)) epilogue.put(at, epilogue.scaled(at, pair[0]));
        if (epilogue.contains(below)) epilogue.put(below, epilogue.scaled(below, pair[1]));
      });
    }
  }

 private:
  static TG_DEVICE int lane() { return isa::thread_index() % warp_size; }

  // The step that the end of K may cut short goes first, so the loop tests no edge.
  template <bool by_lines>
  TG_DEVICE void multiply(const Fragments& a, const Fragments& b, int depth) {
    const int last_k = (depth - 1) & -side;
    multiply_step<by_lines, true>(a, b, last_k);
    TG_NO_UNROLL
    for (int k = 0; k < last_k; k += side) multiply_step<by_lines, false>(a, b, k);
  }

  template <bool by_lines, bool is_last>
  TG_DEVICE void multiply_step(const Fragments& a, const Fragments& b, int k) {
    std::array<isa::Registers<4>, rows> of_a;
    TG_UNROLL
    for (int i = 0; i < rows; ++i) of_a[i] = a.template load<by_lines, is_last>(origin_.row + i * side, k);
    TG_UNROLL
    for (int j = 0; j < columns; ++j) {
      const isa::Registers<4> of_b = b.template load<by_lines, is_last>(origin_.column + j * side, k);
      TG_UNROLL
      for (int i = 0; i < halves * rows; ++i) {
        const isa::Registers<4>& fragment = of_a[i / halves];
        isa::mma<16, 16, Input, float>(sums_[j][i], of_b, {fragment[i % halves], fragment[i % halves + 2]});
      }
    }
  }

  template <class Visit>
  TG_DEVICE void for_each_pair(const Visit& visit) const {
    TG_UNROLL
    for (int j = 0; j < halves * columns; ++j) {
      TG_UNROLL
      for (int i = 0; i < halves * rows; ++i) {
        const auto& sums = sums_[j / halves][i];
        visit({origin_.row + 8 * i + lane() % 4 * 2, origin_.column + 8 * j + lane() / 4},
              {sums[j % halves * 2], sums[j % halves * 2 + 1]});
      }
    }
  }

  RowColumn origin_;
  std::array<std::array<isa::SumRegisters<float, 4>, halves * rows>, columns> sums_{};
};

constexpr GemmConfig tiny_mma_config(int arch, DataType input, int side, int blocks_per_sm) {
  return {.family = Family::tiny,
          .arch = arch,
          .input = input,
          .sum = DataType::f32,
          .instruction = {16, 8, 16},
          .tile = {side, side, std::min(side, 16)},
          .warps = {},
          .stages = 1,
          .blocks_per_sm = blocks_per_sm};
}

template <int arch>
std::span<const KernelRow> tiny_mma_rows() {
  using enum DataType;
  // clang-format off
  return rows_for_all_ops<Tiny<TinyMmaWorker>,
      //                    input side blocks
      tiny_mma_config(arch, f16,   8,  8),
      tiny_mma_config(arch, f16,  16,  6),
      tiny_mma_config(arch, f16,  32,  4),
      tiny_mma_config(arch, bf16,  8,  8),
      tiny_mma_config(arch, bf16, 16,  6),
      tiny_mma_config(arch, bf16, 32,  4)>();
  // clang-format on
}

}  // namespace tgblas
