// A thread of the tiny family, which sums a tile by plain multiply-adds.
#pragma once

#include "iterator/with_constant.hpp"
#include "kernels/common/unit.hpp"
#include "kernels/tiny/kernel.hpp"

namespace tgblas {

// A row past the edge repeats one of the same thread, which then stores the same sum twice and tests no edge.
template <GemmConfig config>
class TinySimtWorker {
  using Input = TypeOf<config.input>;
  using Value = TypeOf<config.sum>;
  static constexpr int rows = config.tile.m;
  static constexpr int columns = config.tile.n;
  static constexpr bool has_vectors = rows == 4 && columns == 4 && sizeof(Input) <= 4 && !is_complex_v<Input>;
  using ElementsOfA = ImageElementIterator<Input, Value, rows>;
  using ElementsOfB = ImageElementIterator<Input, Value, columns>;
  template <Major major>
  using Vectors = ImageVectorIterator<Input, Value, major>;

 public:
  static TG_DEVICE int index() { return isa::thread_index(); }

  template <class Output>
  static TG_DEVICE void work(RowColumn tile, const EntryWalk& entries, const ImageOperand& a,
                             const ImageOperand& b, const Output& c) {
    entries.for_each([&](EntryAddresses at) {
      TinySimtWorker worker(tile, at, a, b);
      c.with_epilogue(at.c, [&](const auto& epilogue) { worker.store(epilogue); });
    });
  }

 private:
  TG_DEVICE TinySimtWorker(RowColumn tile, EntryAddresses at, const ImageOperand& a, const ImageOperand& b) {
    if constexpr (has_vectors) {
      if (Vectors<Major::congruous>::can_read(a, at.a) && Vectors<Major::congruous>::can_read(b, at.b)) {
        with_constant<4>((a.crosswise ? 2 : 0) + (b.crosswise ? 1 : 0), [&](auto majors) {
          using VectorsOfA = Vectors<majors / 2 == 1 ? Major::crosswise : Major::congruous>;
          using VectorsOfB = Vectors<majors % 2 == 1 ? Major::crosswise : Major::congruous>;
          rows_ = VectorsOfA::rows_of(tile.row, a.rows);
          columns_ = VectorsOfB::rows_of(tile.column, b.rows);
          multiply(VectorsOfA(a, at.a, rows_), VectorsOfB(b, at.b, columns_), a.depth);
        });
        rows_are_vector_ = !a.crosswise || a.rows == rows;
        return;
      }
    }
    rows_ = ElementsOfA::rows_of(tile.row, a.rows);
    columns_ = ElementsOfB::rows_of(tile.column, b.rows);
    multiply(ElementsOfA(a, at.a, rows_), ElementsOfB(b, at.b, columns_), a.depth);
  }

  template <class Epilogue>
  TG_DEVICE void store(const Epilogue& epilogue) {
    if constexpr (has_vectors) {
      if (rows_are_vector_ && epilogue.template takes_vectors<rows>()) {
        TG_UNROLL
        for (int j = 0; j < columns; ++j) epilogue.store_vector({rows_[0], columns_[j]}, sums_[j]);
        return;
      }
    }
    for_each_sum([&](RowColumn at, Value& sum) { sum = epilogue.scaled(at, sum); });
    for_each_sum([&](RowColumn at, Value sum) { epilogue.put(at, sum); });
  }

  template <class IteratorA, class IteratorB>
  TG_DEVICE void multiply(const IteratorA& a, const IteratorB& b, int depth) {
    TG_NO_UNROLL
    for (int k = 0; k < depth; k += IteratorA::depth) {
      const auto of_a = a.load(k);
      const auto of_b = b.load(k);
      TG_UNROLL
      for (int step = 0; step < IteratorA::depth; ++step) {
        TG_UNROLL
        for (int j = 0; j < columns; ++j) {
          TG_UNROLL
          for (int i = 0; i < rows; ++i) {
            sums_[j][i] = isa::multiply_add(of_a[step * rows + i], of_b[step * columns + j], sums_[j][i]);
          }
        }
      }
    }
  }

  template <class Visit>
  TG_DEVICE void for_each_sum(const Visit& visit) {
    TG_UNROLL
    for (int j = 0; j < columns; ++j) {
      TG_UNROLL
      for (int i = 0; i < rows; ++i) visit({rows_[i], columns_[j]}, sums_[j][i]);
    }
  }

  std::array<int, rows> rows_;
  std::array<int, columns> columns_;
  bool rows_are_vector_ = false;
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
  constexpr int usual = arch == 90 ? 6 : 5;  // Volta would spill with the registers that six blocks leave.
  // clang-format off
  return rows_for_all_ops<Tiny<TinySimtWorker>,
      //                     input sum  tile    blocks
      tiny_simt_config(arch, f16,  f32, {4, 4}, usual),
      tiny_simt_config(arch, bf16, f32, {4, 4}, usual),
      tiny_simt_config(arch, f32,  f32, {4, 4}, usual),
      tiny_simt_config(arch, f32,  f32, {2, 2}, 8),
      tiny_simt_config(arch, f64,  f64, {2, 2}, 8),
      tiny_simt_config(arch, f64,  f64, {4, 4}, 5),
      tiny_simt_config(arch, i8,   i32, {4, 4}, usual),
      tiny_simt_config(arch, i8,   f32, {4, 4}, usual),
      tiny_simt_config(arch, ci8,  c32, {4, 2}, usual),
      tiny_simt_config(arch, c32,  c32, {4, 2}, usual),
      tiny_simt_config(arch, c64,  c64, {2, 2}, usual)>();
  // clang-format on
}

}  // namespace tgblas
