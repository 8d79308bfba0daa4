// A warp of the tiny family, which sums a tile of 16-bit products on the tensor cores.
#pragma once

#include "kernels/common/unit.hpp"
#include "kernels/tiny/kernel.hpp"

namespace tgblas {

// B is the instruction's first operand, so that a lane's two neighbouring sums are neighbours in C.
template <GemmConfig config>
class TinyMmaWorker {
  using Input = TypeOf<config.input>;
  static constexpr int side = 16;  // of a fragment
  static constexpr int rows = config.tile.m / side;
  static constexpr int columns = config.tile.n / side;

 public:
  TG_DEVICE TinyMmaWorker(RowColumn tile, RowColumn /*tiles*/)
      : origin_{tile.row * config.tile.m, tile.column * config.tile.n} {}

  TG_DEVICE void multiply(const ImageOperand& a, const ImageOperand& b) {
    const ImageFragmentIterator fragments_of_a(a, lane());
    const ImageFragmentIterator fragments_of_b(b, lane());
    TG_NO_UNROLL
    for (int k = 0; k < a.depth; k += side) {
      std::array<isa::Registers<4>, rows> of_a;
      TG_UNROLL
      for (int i = 0; i < rows; ++i) of_a[i] = fragments_of_a.load(origin_.row + i * side, k);
      TG_UNROLL
      for (int j = 0; j < columns; ++j) {
        const isa::Registers<4> of_b = fragments_of_b.load(origin_.column + j * side, k);
        TG_UNROLL
        for (int i = 0; i < 2 * rows; ++i) {
          isa::mma<16, 16, Input, float>(sums_[j][i], of_b, {of_a[i / 2][i % 2], of_a[i / 2][i % 2 + 2]});
        }
      }
    }
  }

  template <class Epilogue>
  TG_DEVICE void store(const Epilogue& epilogue) const {
    if (epilogue.takes_pairs()) {
      for_each_pair([&](RowColumn at, float first, float second) { epilogue.store_pair(at, first, second); });
    } else {
      for_each_pair([&](RowColumn at, float first, float second) {
        epilogue.store(at, first);
        epilogue.store({at.row + 1, at.column}, second);
      });
    }
  }

 private:
  static TG_DEVICE int lane() { return isa::thread_index() % warp_size; }

  template <class Visit>
  TG_DEVICE void for_each_pair(const Visit& visit) const {
    TG_UNROLL
    for (int j = 0; j < 2 * columns; ++j) {
      TG_UNROLL
      for (int i = 0; i < 2 * rows; ++i) {
        const auto& sums = sums_[j / 2][i];
        visit({origin_.row + 8 * i + lane() % 4 * 2, origin_.column + 8 * j + lane() / 4}, sums[j % 2 * 2],
              sums[j % 2 * 2 + 1]);
      }
    }
  }

  RowColumn origin_;
  std::array<std::array<isa::SumRegisters<float, 4>, 2 * rows>, columns> sums_{};
};

constexpr GemmConfig tiny_mma_config(int arch, DataType input, int side, int blocks_per_sm) {
  return {.family = Family::tiny,
          .arch = arch,
          .input = input,
          .sum = DataType::f32,
          .instruction = {16, 8, 16},
          .tile = {side, side, 16},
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
      tiny_mma_config(arch, f16,  16,  8),
      tiny_mma_config(arch, f16,  32,  5),
      tiny_mma_config(arch, bf16, 16,  8),
      tiny_mma_config(arch, bf16, 32,  5)>();
  // clang-format on
}

}  // namespace tgblas
