// A thread of the tiny family, which sums a tile by plain multiply-adds.
#pragma once

#include "kernels/common/unit.hpp"
#include "kernels/tiny/kernel.hpp"

namespace tgblas {

// An entry's tiles interleave, so that neighbouring threads touch neighbouring rows, in other banks.
template <GemmConfig config>
class TinySimtWorker {
  using Input = TypeOf<config.input>;
  using Value = TypeOf<config.sum>;
  static constexpr int rows = config.tile.m;
  static constexpr int columns = config.tile.n;

 public:
  TG_DEVICE TinySimtWorker(RowColumn tile, RowColumn tiles) : first_(tile), step_(tiles) {}

  TG_DEVICE void multiply(const ImageOperand& a, const ImageOperand& b) {
    const ImageRowIterator<Input, Value, rows> rows_of_a(a, first_.row, step_.row);
    const ImageRowIterator<Input, Value, columns> rows_of_b(b, first_.column, step_.column);
    TG_NO_UNROLL
    for (int k = 0; k < a.depth; ++k) {
      const auto of_a = rows_of_a.load(k);
      const auto of_b = rows_of_b.load(k);
      TG_UNROLL
      for (int j = 0; j < columns; ++j) {
        TG_UNROLL
        for (int i = 0; i < rows; ++i) sums_[j][i] = isa::multiply_add(of_a[i], of_b[j], sums_[j][i]);
      }
    }
  }

  template <class Epilogue>
  TG_DEVICE void store(const Epilogue& epilogue) const {
    TG_UNROLL
    for (int j = 0; j < columns; ++j) {
      TG_UNROLL
      for (int i = 0; i < rows; ++i) {
        epilogue.store({first_.row + i * step_.row, first_.column + j * step_.column}, sums_[j][i]);
      }
    }
  }

 private:
  RowColumn first_;
  RowColumn step_;
  std::array<std::array<Value, rows>, columns> sums_{};
};

constexpr GemmConfig tiny_simt_config(int arch, DataType input, DataType sum, RowColumn tile,
                                      int blocks_per_sm) {
  return {.family = Family::tiny,
          .arch = arch,
          .input = input,
          .sum = sum,
          .instruction = {1, 1, 1},
          .tile = {tile.row, tile.column, 1},
          .warps = {},
          .stages = 1,
          .blocks_per_sm = blocks_per_sm};
}

template <int arch>
std::span<const KernelRow> tiny_simt_rows() {
  using enum DataType;
  // clang-format off
  return rows_for_all_ops<Tiny<TinySimtWorker>,
      //                     input sum  tile    blocks
      tiny_simt_config(arch, f16,  f32, {4, 4}, 8),
      tiny_simt_config(arch, bf16, f32, {4, 4}, 8),
      tiny_simt_config(arch, f32,  f32, {4, 4}, 8),
      tiny_simt_config(arch, f32,  f32, {2, 2}, 8),
      tiny_simt_config(arch, f64,  f64, {4, 4}, 5),
      tiny_simt_config(arch, f64,  f64, {3, 3}, 7),
      tiny_simt_config(arch, i8,   i32, {4, 4}, 8),
      tiny_simt_config(arch, i8,   f32, {4, 4}, 8),
      tiny_simt_config(arch, ci8,  c32, {4, 2}, 7),
      tiny_simt_config(arch, c32,  c32, {4, 2}, 7),
      tiny_simt_config(arch, c64,  c64, {2, 2}, 6)>();
  // clang-format on
}

}  // namespace tgblas
