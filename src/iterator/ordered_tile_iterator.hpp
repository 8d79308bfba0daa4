// A tile of an OrderedMatrix <-> shared memory, an element at a time, converted on the way.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

#include "isa.hpp"
#include "iterator/ordered_matrix.hpp"

namespace tgblas {

// Calls `action` with a zero of the type. Value is float, double, or for complex types Complex<double>.
template <class Value, class Action>
TG_DEVICE void with_type(DataType type, const Action& action) {
  if constexpr (is_complex_v<Value>) {
    if (type == DataType::c32) return action(Complex<float>{});
    action(Complex<double>{});
  } else {
    if (type == DataType::i8) return action(std::int8_t{});
    if (type == DataType::f16) return action(Half{});
    if (type == DataType::bf16) return action(BFloat16{});
    if constexpr (std::is_same_v<Value, double>) {
      if (type == DataType::i32) return action(std::int32_t{});
      if (type == DataType::f64) return action(double{});
    }
    action(float{});
  }
}

// To the nearest, ties to even. Integers saturate, and take NaN as 0.
template <class To, class From>
TG_DEVICE To converted(From value) {
  if constexpr (is_complex_v<To>) {
    using Part = decltype(To::real);
    return {static_cast<Part>(value.real), static_cast<Part>(value.imaginary)};
  } else if constexpr (sizeof(From) == 2) {
    return isa::widen(value);
  } else if constexpr (sizeof(To) == 2) {
    return To{static_cast<std::uint16_t>(isa::round_pair<To>(static_cast<float>(value), 0))};
  } else if constexpr (std::is_integral_v<To>) {
    constexpr From least = std::numeric_limits<To>::min();
    constexpr From most = std::numeric_limits<To>::max();
    return std::isnan(value) ? To{} : static_cast<To>(std::rint(std::fmin(std::fmax(value, least), most)));
  } else {
    return static_cast<To>(value);
  }
}

// The tile is a row of squares. A warp takes a square's row or column, whichever lies together in global
// memory. In shared memory the rows are one element too long, so that neither way meets a bank twice.
template <class Value, int threads>
class OrderedTileIterator {
  static constexpr int side = strip_columns;
  static constexpr int squares = 16 / bytes_of<Value>;
  static constexpr int lines_per_pass = threads / side;
  static constexpr int passes = side / lines_per_pass;
  static_assert(lines_per_pass == 8, "In every order, eight lines on is the same step from any line.");

 public:
  static constexpr RowColumn shape{side, squares* side};
  static constexpr int accesses = squares * passes;
  static constexpr int shared_bytes = shape.row * (shape.column + 1) * bytes_of<Value>;
  using Fragment = std::array<Value, accesses>;

  TG_DEVICE OrderedTileIterator(const OrderedMatrix& matrix, RowColumn extent, std::int64_t entry,
                                RowColumn origin, int thread)
      : matrix_(matrix),
        start_(matrix.rows_are_contiguous() ? RowColumn{thread / side, thread % side}
                                            : RowColumn{thread % side, thread / side}),
        pass_(matrix.rows_are_contiguous() ? RowColumn{lines_per_pass, 0} : RowColumn{0, lines_per_pass}),
        inside_{std::min(extent.row - origin.row, int{shape.row}),
                std::min(extent.column - origin.column, int{shape.column})},
        first_(entry * matrix.stride + matrix.offset(origin) + matrix.offset(start_)) {}

  // What lies outside the matrix loads as zero.
  [[nodiscard]] TG_DEVICE Fragment load() const {
    Fragment fragment{};
    for_each_within(inside_, [&](int i, auto* address) {
      fragment[i] = converted<Value>(isa::load_global<std::remove_pointer_t<decltype(address)>>(address));
      if constexpr (is_complex_v<Value>) {
        if (matrix_.conjugate) fragment[i].imaginary = -fragment[i].imaginary;
      }
    });
    return fragment;
  }

  // An interleaved matrix is stored in whole strips and groups of rows, as cuBLASLt's kernels expect.
  TG_DEVICE void store(const Fragment& fragment) const {
    const int group = rows_in_group(matrix_.interleave);
    const RowColumn padded{(inside_.row + group - 1) & -group, (inside_.column + side - 1) & -side};
    for_each_within(matrix_.interleave == Interleave::none ? inside_ : padded, [&](int i, auto* address) {
      isa::store_global(address, converted<std::remove_pointer_t<decltype(address)>>(fragment[i]));
    });
  }

  TG_DEVICE void store_shared(isa::SharedAddress tile, const Fragment& fragment) const {
    TG_UNROLL
    for (int i = 0; i < accesses; ++i) isa::store_shared(shared_address(tile, i), fragment[i]);
  }

  [[nodiscard]] TG_DEVICE Value load_shared(isa::SharedAddress tile, int access) const {
    return isa::load_shared<Value>(shared_address(tile, access));
  }

 private:
  [[nodiscard]] TG_DEVICE RowColumn position(int access) const {
    const int pass = access % passes;
    return {start_.row + pass * pass_.row, start_.column + pass * pass_.column + access / passes * side};
  }

  [[nodiscard]] TG_DEVICE isa::SharedAddress shared_address(isa::SharedAddress tile, int access) const {
    const RowColumn at = position(access);
    return tile + (at.row * (shape.column + 1) + at.column) * bytes_of<Value>;
  }

  template <class Action>
  TG_DEVICE void for_each_within(RowColumn limit, const Action& action) const {
    const std::int64_t pass_step = matrix_.offset(pass_);
    const std::int64_t square_step = matrix_.offset({0, side});
    with_type<Value>(matrix_.type, [&](auto zero) {
      auto* const data = reinterpret_cast<decltype(zero)*>(matrix_.data);
      TG_UNROLL
      for (int i = 0; i < accesses; ++i) {
        const RowColumn at = position(i);
        if (at.row < limit.row && at.column < limit.column)
          action(i, data + (first_ + i % passes * pass_step + i / passes * square_step));
      }
    });
  }

  OrderedMatrix matrix_;
  RowColumn start_;   // of this thread, in the tile
  RowColumn pass_;    // from each of its accesses in a square to the next
  RowColumn inside_;  // the part of the tile that the matrix has
  std::int64_t first_;
};

}  // namespace tgblas
