// Reads one matrix of a BatchImage for multiply-adds or for tensor cores. Sizes and ops are run-time.
//
// A row past the edge repeats one inside it.
#pragma once

#include "iterator/elements.hpp"

namespace tgblas {

// A as M x K, or B as N x K.
struct ImageOperand {
  isa::SharedAddress address = 0;
  int row_bytes = 0;  // from one row to the next
  int k_bytes = 0;
  int rows = 0;
  int depth = 0;
  bool crosswise = false;
  bool conjugate = false;

  [[nodiscard]] constexpr int pitch_bytes() const { return crosswise ? row_bytes : k_bytes; }
};

template <class Value, class T>
TG_DEVICE Value widened_to(T value) {
  if constexpr (is_complex_v<T>) {
    using Part = decltype(Value::real);
    return {static_cast<Part>(value.real), static_cast<Part>(value.imaginary)};
  } else if constexpr (sizeof(T) == 2) {
    return isa::widen(value);
  } else {
    return static_cast<Value>(value);
  }
}

// One thread's `count` rows of an entry, by single elements.
// The threads take turns, so that neighbours read different banks.
template <class Input, class Value, int count>
class ImageElementIterator {
 public:
  static constexpr int depth = 1;

  static TG_DEVICE std::array<int, count> rows_of(int first, int extent) {
    const int step = (extent + count - 1) / count;
    std::array<int, count> rows;
    TG_UNROLL
    for (int i = 0; i < count; ++i) rows[i] = first + i * step < extent ? first + i * step : first;
    return rows;
  }

  TG_DEVICE ImageElementIterator(const ImageOperand& operand, const std::array<int, count>& rows)
      : k_bytes_(operand.k_bytes), conjugate_(operand.conjugate) {
    TG_UNROLL
    for (int i = 0; i < count; ++i) rows_[i] = operand.address + rows[i] * operand.row_bytes;
  }

  [[nodiscard]] TG_DEVICE std::array<Value, count> load(int k) const {
    std::array<Value, count> values;
    TG_UNROLL
    for (int i = 0; i < count; ++i) {
      values[i] = widened_to<Value>(isa::load_shared<Input>(rows_[i] + k * k_bytes_));
      if constexpr (is_complex_v<Input>) values[i] = conjugate_ ? conjugated(values[i]) : values[i];
    }
    return values;
  }

 private:
  std::array<isa::SharedAddress, count> rows_;
  int k_bytes_;
  bool conjugate_;
};

// One thread's four rows, four k at a time, by vectors of four real elements. Only the rows of a
// congruous operand are neighbours.
template <class Input, class Value, Major major>
class ImageVectorIterator {
 public:
  static constexpr int count = 4;
  static constexpr int depth = 4;

  static TG_DEVICE bool can_read(const ImageOperand& operand) {
    return (operand.rows | operand.depth) % 4 == 0 &&
           (operand.address | operand.pitch_bytes()) % sizeof(Vector) == 0;
  }

  static TG_DEVICE std::array<int, count> rows_of(int first, int extent) {
    std::array<int, count> rows;
    TG_UNROLL
    for (int i = 0; i < count; ++i)
      rows[i] = major == Major::congruous ? first * count + i : first + i * (extent / count);
    return rows;
  }

  TG_DEVICE ImageVectorIterator(const ImageOperand& operand, const std::array<int, count>& rows)
      : address_(operand.address + rows[0] * operand.row_bytes),
        line_step_(major == Major::congruous ? operand.k_bytes : (rows[1] - rows[0]) * operand.row_bytes) {}

  // The rows at k, then the rows at k + 1, and so on.
  [[nodiscard]] TG_DEVICE std::array<Value, count * depth> load(int k) const {
    const isa::SharedAddress first =
        address_ + k * (major == Major::congruous ? line_step_ : bytes_of<Input>);
    std::array<Value, count * depth> values;
    TG_UNROLL
    for (int line = 0; line < 4; ++line) {
      const auto vector = isa::load_shared<Vector>(first + line * line_step_);
      TG_UNROLL
      for (int i = 0; i < 4; ++i) {
        values[major == Major::congruous ? line * count + i : i * count + line] =
            static_cast<Value>(element<Input>(vector, i));
      }
    }

    return values;
  }

 private:
  using Vector = isa::Words<4 * sizeof(Input)>;

  isa::SharedAddress address_;
  int line_step_;
};

// A warp's fragments of 16-bit elements, `side` x `side`, in the order of mma.sync's first operand:
// register i has rows 8 (i % 2) on and k from 8 (i / 2) on. Past the end of K they hold zeros.
template <int side>
class ImageFragmentIterator {
 public:
  TG_DEVICE ImageFragmentIterator(const ImageOperand& operand, int lane) : operand_(operand), lane_(lane) {}

  // ldmatrix needs aligned lines, and is not worth a branch for a single register.
  [[nodiscard]] TG_DEVICE bool can_load_lines() const {
    return side == 16 && (operand_.address | operand_.pitch_bytes()) % 16 == 0;
  }

  template <bool by_lines, bool is_last>
  [[nodiscard]] TG_DEVICE isa::Registers<4> load(int first_row, int first_k) const {
    return by_lines ? load_lines<is_last>(first_row, first_k) : gather<is_last>(first_row, first_k);
  }

 private:
  [[nodiscard]] TG_DEVICE int offset_of(int row, int k) const {
    return (row < operand_.rows ? row : 0) * operand_.row_bytes + k * operand_.k_bytes;
  }

  // The first of the two that register i of this lane holds.
  [[nodiscard]] TG_DEVICE int k_of(int i, int first_k) const { return first_k + i / 2 * 8 + lane_ % 4 * 2; }

  template <bool is_last>
  [[nodiscard]] TG_DEVICE isa::Registers<4> load_lines(int first_row, int first_k) const {
    const int row = first_row + lane_ / 8 % 2 * 8 + (operand_.crosswise ? lane_ % 8 : 0);
    const int k = first_k + lane_ / 16 * 8 + (operand_.crosswise ? 0 : lane_ % 8);
    const isa::SharedAddress line = operand_.address + offset_of(row, is_last && k >= operand_.depth ? 0 : k);
    isa::Registers<4> fragment = operand_.crosswise ? isa::ldmatrix<false>(line) : isa::ldmatrix<true>(line);
    TG_UNROLL
    for (int i = 0; i < (is_last ? 4 : 0); ++i) {
      const int left = operand_.depth - k_of(i, first_k);
      fragment[i] &= left > 1 ? 0xffffffffU : left == 1 ? 0xffffU : 0;
    }
    return fragment;
  }

  template <bool is_last>
  [[nodiscard]] TG_DEVICE isa::Registers<4> gather(int first_row, int first_k) const {
    isa::Registers<4> fragment{};
    TG_UNROLL
    for (int i = 0; i < side * side / 64; ++i) {
      const auto element = [&](int k) -> std::uint32_t {
        if (is_last && k >= operand_.depth) return 0;
        return isa::load_shared<std::uint16_t>(operand_.address +
                                               offset_of(first_row + i % 2 * 8 + lane_ / 4, k));
      };
      fragment[i] = isa::permute_bytes(element(k_of(i, first_k)), element(k_of(i, first_k) + 1), 0x5410);
    }
    return fragment;
  }

  ImageOperand operand_;
  int lane_;
};

}  // namespace tgblas
