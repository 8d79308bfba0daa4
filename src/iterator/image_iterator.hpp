// Reads one matrix of a BatchImage for multiply-adds or for tensor cores. Sizes and ops are run-time.
//
// A row past the edge repeats one inside it, and gives sums that nobody stores.
#pragma once

#include <algorithm>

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

// One thread's `count` rows, which are `step` apart, an element of each at a time.
template <class Input, class Value, int count>
class ImageRowIterator {
 public:
  TG_DEVICE ImageRowIterator(const ImageOperand& operand, int first, int step)
      : k_bytes_(operand.k_bytes), conjugate_(operand.conjugate) {
    TG_UNROLL
    for (int i = 0; i < count; ++i) {
      rows_[i] = operand.address + std::min(first + i * step, operand.rows - 1) * operand.row_bytes;
    }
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

// A warp's 16 x 16 fragments of 16-bit elements, in the order of mma.sync's first operand: register
// i has rows 8 (i % 2) on and k from 8 (i / 2) on. What lies past the end of K reads as zero.
class ImageFragmentIterator {
 public:
  TG_DEVICE ImageFragmentIterator(const ImageOperand& operand, int lane)
      : operand_(operand),
        lane_(lane),
        aligned_((operand.address | (operand.crosswise ? operand.row_bytes : operand.k_bytes)) % 16 == 0) {}

  [[nodiscard]] TG_DEVICE isa::Registers<4> load(int first_row, int first_k) const {
    if (!aligned_) return gather(first_row, first_k);
    isa::Registers<4> fragment = load_lines(first_row, first_k);
    if (first_k + 16 > operand_.depth) {
      TG_UNROLL
      for (int i = 0; i < 4; ++i) {
        const int left = operand_.depth - (first_k + i / 2 * 8 + lane_ % 4 * 2);
        fragment[i] &= left > 1 ? 0xffffffffU : left == 1 ? 0xffffU : 0;
      }
    }
    return fragment;
  }

 private:
  [[nodiscard]] TG_DEVICE isa::Registers<4> load_lines(int first_row, int first_k) const {
    const int row = first_row + lane_ / 8 % 2 * 8 + (operand_.crosswise ? lane_ % 8 : 0);
    const int k = first_k + lane_ / 16 * 8 + (operand_.crosswise ? 0 : lane_ % 8);
    const isa::SharedAddress line = operand_.address + (row < operand_.rows ? row : 0) * operand_.row_bytes +
                                    (k < operand_.depth ? k : 0) * operand_.k_bytes;
    return operand_.crosswise ? isa::ldmatrix<false>(line) : isa::ldmatrix<true>(line);
  }

  // For lines that ldmatrix cannot address.
  [[nodiscard]] TG_DEVICE isa::Registers<4> gather(int first_row, int first_k) const {
    isa::Registers<4> fragment;
    TG_UNROLL
    for (int i = 0; i < 4; ++i) {
      const int row = std::min(first_row + i % 2 * 8 + lane_ / 4, operand_.rows - 1);
      const auto element = [&](int k) -> std::uint32_t {
        if (k >= operand_.depth) return 0;
        return isa::load_shared<std::uint16_t>(operand_.address + row * operand_.row_bytes +
                                               k * operand_.k_bytes);
      };
      const int k = first_k + i / 2 * 8 + lane_ % 4 * 2;
      fragment[i] = isa::permute_bytes(element(k), element(k + 1), 0x5410);
    }
    return fragment;
  }

  ImageOperand operand_;
  int lane_;
  bool aligned_;
};

}  // namespace tgblas
