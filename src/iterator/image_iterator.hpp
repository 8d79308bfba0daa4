// Reads one matrix of a BatchImage for multiply-adds or for tensor cores. Sizes and ops are run-time.
//
// A row past the edge repeats one inside it.
#pragma once

#include "iterator/elements.hpp"

namespace tgblas {

// A as M x K, or B as N x K.
struct ImageOperand {
  int row_bytes = 0;  // from one row to the next
  int k_bytes = 0;
  int rows = 0;
  int depth = 0;
  bool crosswise = false;
  bool conjugate = false;

  [[nodiscard]] constexpr int pitch_bytes() const { return crosswise ? row_bytes : k_bytes; }
};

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

  TG_DEVICE ImageElementIterator(const ImageOperand& operand, isa::SharedAddress address,
                                 const std::array<int, count>& rows)
      : k_bytes_(operand.k_bytes), conjugate_(operand.conjugate) {
    TG_UNROLL
    for (int i = 0; i < count; ++i) rows_[i] = address + rows[i] * operand.row_bytes;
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

  [[nodiscard]] TG_DEVICE std::array<Value, count> load_or_zero(int k, int end) const {
    return k < end ? load(k) : std::array<Value, count>{};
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

  static TG_DEVICE bool can_read(const ImageOperand& operand, isa::SharedAddress address) {
    return (operand.rows | operand.depth) % 4 == 0 && (address | operand.pitch_bytes()) % sizeof(Vector) == 0;
  }

  static TG_DEVICE std::array<int, count> rows_of(int first, int extent) {
    std::array<int, count> rows;
    TG_UNROLL
    for (int i = 0; i < count; ++i)
      rows[i] = major == Major::congruous ? first * count + i : first + i * (extent / count);
    return rows;
  }

  TG_DEVICE ImageVectorIterator(const ImageOperand& operand, isa::SharedAddress address,
                                const std::array<int, count>& rows)
      : address_(address + rows[0] * operand.row_bytes),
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

inline constexpr int fragment_side = 16;

// A warp's square fragments of 16-bit elements, in the order of mma.sync's first operand:
// register i has rows 8 (i % 2) on and k from 8 (i / 2) on. It reads `count` of them, one below the
// other, from any number of matrices. They come by ldmatrix, which needs aligned lines, or else
// element by element.
template <int count, bool by_lines>
class ImageFragmentIterator {
 public:
  TG_DEVICE ImageFragmentIterator(const ImageOperand& operand, int first_row, int lane)
      : k_bytes_(operand.k_bytes), crosswise_(operand.crosswise) {
    const int line = lane % 8;
    const int lane_row = by_lines ? lane / 8 % 2 * 8 + (crosswise_ ? line : 0) : lane / 4;
    const int lane_k = by_lines ? lane / 16 * 8 + (crosswise_ ? 0 : line) : lane % 4 * 2;
    TG_UNROLL
    for (int i = 0; i < count * accesses; ++i) {
      const int row = first_row + i * side / accesses + lane_row;
      row_offsets_[i] = isa::pinned((row < operand.rows ? row : 0) * operand.row_bytes);
    }
    k_offset_ = lane_k * k_bytes_;
    TG_UNROLL
    for (int i = 0; i < k_accesses; ++i) {
      const int k = last_step(operand.depth) + lane_k + k_of(i);
      last_k_offsets_[i] = isa::pinned((k < operand.depth ? k : 0) * k_bytes_);
    }
    TG_UNROLL
    for (int i = 0; i < halves; ++i) {
      const int left = operand.depth - (last_step(operand.depth) + 8 * i + lane % 4 * 2);
      last_masks_[i] = left > 1 ? 0xffffffffU : left == 1 ? 0xffffU : 0;
    }
  }

  // The k at which the last fragment starts.
  static TG_DEVICE int last_step(int depth) { return (depth - 1) & -side; }

  // For any step but the last.
  [[nodiscard]] TG_DEVICE isa::Registers<4> load(isa::SharedAddress matrix, int fragment, int k) const {
    std::array<int, k_accesses> k_offsets;
    TG_UNROLL
    for (int i = 0; i < k_accesses; ++i) k_offsets[i] = k_offset_ + (k + k_of(i)) * k_bytes_;
    return load_at(matrix, fragment, k_offsets);
  }

  // With zeros past the end of K.
  [[nodiscard]] TG_DEVICE isa::Registers<4> load_last(isa::SharedAddress matrix, int fragment) const {
    isa::Registers<4> registers = load_at(matrix, fragment, last_k_offsets_);
    TG_UNROLL
    for (int i = 0; i < halves * halves; ++i) registers[i] &= last_masks_[i / 2];
    return registers;
  }

 private:
  static constexpr int side = fragment_side;
  static constexpr int halves = 2;
  static constexpr int accesses = by_lines ? 1 : halves;  // along the rows of a fragment
  static constexpr int k_accesses = by_lines ? 1 : 2 * halves;

  static constexpr int k_of(int access) { return access / 2 * 8 + access % 2; }

  [[nodiscard]] TG_DEVICE isa::Registers<4> load_at(isa::SharedAddress matrix, int fragment,
                                                    const std::array<int, k_accesses>& k_offsets) const {
    if constexpr (by_lines) {
      const isa::SharedAddress line = matrix + row_offsets_[fragment] + k_offsets[0];
      return crosswise_ ? isa::ldmatrix<false>(line) : isa::ldmatrix<true>(line);
    } else {
      isa::Registers<4> registers{};
      TG_UNROLL
      for (int i = 0; i < halves * halves; ++i) {
        const isa::SharedAddress row = matrix + row_offsets_[fragment * halves + i % 2];
        registers[i] =
            isa::permute_bytes(isa::load_shared<std::uint16_t>(row + k_offsets[i / 2 * 2]),
                               isa::load_shared<std::uint16_t>(row + k_offsets[i / 2 * 2 + 1]), 0x5410);
      }
      return registers;
    }
  }

  std::array<int, count * accesses> row_offsets_;
  std::array<int, k_accesses> last_k_offsets_;
  std::array<std::uint32_t, halves> last_masks_;
  int k_offset_;
  int k_bytes_;
  bool crosswise_;
};

}  // namespace tgblas
