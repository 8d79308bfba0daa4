// A warp of the tiny family, which sums a tile of 16-bit products on the tensor cores.
#pragma once

#include "kernels/common/unit.hpp"
#include "kernels/tiny/kernel.hpp"

namespace tgblas {

// B is the instruction's first operand, so that a lane's two neighbouring sums are neighbours in C.
template <GemmConfig config>
class TinyMmaWorker {
  using Input = TypeOf<config.input>;
  static constexpr int side = fragment_side;
  static constexpr int rows = config.tile.m / side;
  static constexpr int columns = config.tile.n / side;

  using Sums = std::array<std::array<isa::SumRegisters<float, 4>, 2 * rows>, columns>;

 public:
  static TG_DEVICE int index() { return isa::broadcast(isa::thread_index() / warp_size); }

  template <class Output>
  static TG_DEVICE void work(RowColumn tile, const EntryWalk& entries, const ImageOperand& a,
                             const ImageOperand& b, const Output& c) {
    const RowColumn origin{tile.row * config.tile.m, tile.column * config.tile.n};
    const Output own = c.from({origin.row + lane() % 4 * 2, origin.column + lane() / 4});

    if ((a.pitch_bytes() | b.pitch_bytes()) % 16 == 0 && entries.operands_aligned()) {
      work_by<true>(origin, entries, a, b, own);
    } else {
      work_by<false>(origin, entries, a, b, own);
    }
  }

 private:
  static TG_DEVICE int lane() { return isa::thread_index() % warp_size; }

  // The step that the end of K may cut short goes first, so the loop tests no edge.
  template <bool by_lines, class Output>
  static TG_DEVICE void work_by(RowColumn origin, const EntryWalk& entries, const ImageOperand& a,
                                const ImageOperand& b, const Output& c) {
    const ImageFragmentIterator<rows, by_lines> of_a(a, origin.row, lane());
    const ImageFragmentIterator<columns, by_lines> of_b(b, origin.column, lane());
    const int last_step = isa::broadcast(of_a.last_step(a.depth));
    entries.for_each([&](EntryAddresses at) {
      Sums sums{};
      if (last_step >= 0) {
        multiply(
            sums, [&](int i) { return of_a.load_last(at.a, i); },
            [&](int j) { return of_b.load_last(at.b, j); });
      }
      TG_NO_UNROLL
      for (int k = 0; k < last_step; k += side) {
        multiply(
            sums, [&](int i) { return of_a.load(at.a, i, k); }, [&](int j) { return of_b.load(at.b, j, k); });
      }
      c.with_epilogue(at.c, [&](const auto& epilogue) { store(sums, epilogue); });
    });
  }

  template <class LoadA, class LoadB>
  static TG_DEVICE void multiply(Sums& sums, const LoadA& load_a, const LoadB& load_b) {
    std::array<isa::Registers<4>, rows> a;
    TG_UNROLL
    for (int i = 0; i < rows; ++i) a[i] = load_a(i);
    TG_UNROLL
    for (int j = 0; j < columns; ++j) {
      const isa::Registers<4> b = load_b(j);
      TG_UNROLL
      for (int i = 0; i < 2 * rows; ++i) {
        isa::mma<16, 16, Input, float>(sums[j][i], b, {a[i / 2][i % 2], a[i / 2][i % 2 + 2]});
      }
    }
  }

  template <class Epilogue>
  static TG_DEVICE void store(const Sums& sums, const Epilogue& epilogue) {
    if (epilogue.template takes_vectors<2>()) {
      for_each_pair(sums, epilogue,
                    [&](RowColumn at, std::array<float, 2> pair) { epilogue.store_vector(at, pair); });
    } else {
      for_each_pair(sums, epilogue, [&](RowColumn at, std::array<float, 2> pair) {
        const RowColumn below{at.row + 1, at.column};
        epilogue.put(at, epilogue.scaled(at, pair[0]));
        if (epilogue.contains({below.row, 0})) epilogue.put(below, epilogue.scaled(below, pair[1]));
      });
    }
  }

  // Those that start inside C. Places count from the lane's first sum. With a test for each pair, there
  // would be more predicates than a thread has.
  template <class Epilogue, class Visit>
  static TG_DEVICE void for_each_pair(const Sums& sums, const Epilogue& epilogue, const Visit& visit) {
    TG_UNROLL
    for (int j = 0; j < 2 * columns; ++j) {
      if (!epilogue.contains({0, 8 * j})) return;
      TG_UNROLL
      for (int i = 0; i < 2 * rows; ++i) {
        const auto& four = sums[j / 2][i];
        if (epilogue.contains({8 * i, 0})) visit({8 * i, 8 * j}, {four[j % 2 * 2], four[j % 2 * 2 + 1]});
      }
    }
  }
};

constexpr GemmConfig tiny_mma_config(int arch, DataType input, int side, int blocks_per_sm) {
  return {.family = Family::tiny,
          .arch = arch,
          .input = input,
          .sum = DataType::f32,
          .instruction = {16, 8, 16},
          .tile = {side, side, fragment_side},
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
      tiny_mma_config(arch, f16,  16,  6),
      tiny_mma_config(arch, f16,  32,  5),
      tiny_mma_config(arch, bf16, 16,  6),
      tiny_mma_config(arch, bf16, 32,  5)>();
  // clang-format on
}

}  // namespace tgblas
