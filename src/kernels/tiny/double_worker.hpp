// A warp of the tiny family, which sums a tile of real or complex products on the tensor cores for doubles.
// A lane loads one element for eight multiply-adds or more, where a thread on its own gets two.
#pragma once

#include "kernels/common/unit.hpp"
#include "kernels/tiny/kernel.hpp"

namespace tgblas {

// B is the instruction's first operand, as in TinyMmaWorker.
template <GemmConfig config>
class TinyDoubleWorker {
  using Input = TypeOf<config.input>;
  static constexpr bool is_complex = is_complex_v<Input>;
  using Wide = std::conditional_t<is_complex, Complex<double>, double>;
  static constexpr int group = 8;
  static constexpr int depth = config.instruction.k;
  static constexpr int rows = config.tile.m / group;
  static constexpr int columns = config.tile.n / group;
  static_assert(columns == 2);

  template <int count>
  using Elements = ImageElementIterator<Input, Wide, count>;
  using Four = isa::SumRegisters<double, 4>;

  struct Sums {
    std::array<Four, rows> real;
    std::array<Four, rows> imaginary;
  };

 public:
  static TG_DEVICE int index() { return isa::broadcast(isa::thread_index() / warp_size); }

  // The step that the end of K may cut short goes first, so the loop tests no edge.
  template <class Output>
  static TG_DEVICE void work(RowColumn tile, const EntryWalk& entries, const ImageOperand& a,
                             const ImageOperand& b, const Output& c) {
    const int lane = isa::thread_index() % warp_size;
    const RowColumn origin{tile.row * config.tile.m, tile.column * config.tile.n};
    const Output own = c.from({origin.row + lane % 4 * 2, origin.column + lane / 4});
    const auto own_rows = every_eighth<rows>(origin.row + lane / 4, a.rows);
    const auto own_columns = every_eighth<columns>(origin.column + lane / 4, b.rows);
    const int rows_inside = isa::broadcast(a.rows - origin.row);
    const int last_step = isa::broadcast((a.depth - 1) & -depth);
    const int lane_k = lane % depth;

    entries.for_each([&](EntryAddresses at) {
      const Elements<rows> of_a(a, at.a, own_rows);
      const Elements<columns> of_b(b, at.b, own_columns);
      Sums sums{};
      if (last_step >= 0) {
        const int k = last_step + lane_k;
        multiply(sums, of_a.load_or_zero(k, a.depth), of_b.load_or_zero(k, a.depth), rows_inside);
      }
      TG_NO_UNROLL
      for (int k = 0; k < last_step; k += depth)
        multiply(sums, of_a.load(k + lane_k), of_b.load(k + lane_k), rows_inside);
      own.with_epilogue(at.c, [&](const auto& epilogue) { store(sums, epilogue); });
    });
  }

 private:
  template <int count>
  static TG_DEVICE std::array<int, count> every_eighth(int first, int extent) {
    std::array<int, count> chosen;
    TG_UNROLL
    for (int i = 0; i < count; ++i) chosen[i] = first + i * group < extent ? first + i * group : 0;
    return chosen;
  }

  static TG_DEVICE void mma(Four& sums, std::array<double, 2> b, double a) {
    isa::mma<16, depth, double, double>(sums, std::bit_cast<isa::Registers<4>>(b),
                                        std::bit_cast<isa::Registers<2>>(a));
  }

  static TG_DEVICE void multiply(Sums& sums, const std::array<Wide, rows>& a,
                                 const std::array<Wide, columns>& b, int rows_inside) {
    TG_UNROLL
    for (int i = 0; i < rows; ++i) {
      if (i > 0 && i * group >= rows_inside) break;
      if constexpr (is_complex) {
        mma(sums.real[i], {b[0].real, b[1].real}, a[i].real);
        mma(sums.imaginary[i], {b[0].real, b[1].real}, a[i].imaginary);
        mma(sums.real[i], {b[0].imaginary, b[1].imaginary}, conjugated(a[i]).imaginary);
        mma(sums.imaginary[i], {b[0].imaginary, b[1].imaginary}, a[i].real);
      } else {
        mma(sums.real[i], b, a[i]);
      }
    }
  }

  // Places count from the lane's first sum.
  template <class Epilogue>
  static TG_DEVICE void store(const Sums& sums, const Epilogue& epilogue) {
    TG_UNROLL
    for (int i = 0; i < rows; ++i) {
      TG_UNROLL
      for (int j = 0; j < 4; ++j) {
        const RowColumn at{i * group + j % 2, j / 2 * group};
        const auto sum = narrowed<typename Epilogue::Value>({sums.real[i][j], sums.imaginary[i][j]});
        if (epilogue.contains(at)) epilogue.put(at, epilogue.scaled(at, sum));
      }
    }
  }
};

constexpr GemmConfig tiny_double_config(DataType type, int blocks_per_sm) {
  return {.family = Family::tiny,
          .arch = 90,
          .input = type,
          .sum = type,
          .instruction = {16, 8, 4},
          .tile = {16, 16, 4},
          .warps = {},
          .stages = 1,
          .blocks_per_sm = blocks_per_sm};
}

}  // namespace tgblas
