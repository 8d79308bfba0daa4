// A square tile of an OrderedMatrix <-> shared memory, an element at a time, converted on the way.
#pragma once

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

// A warp takes a row or a column, whichever lies together in global memory. In shared memory the rows
// are one element too long, so that neither way meets a bank twice.
template <class Value, int threads>
class OrderedTileIterator {
 public:
  static constexpr int side = 32;
  static constexpr int accesses = side * side / threads;
  static constexpr int shared_bytes = side * (side + 1) * bytes_of<Value>;
  using Fragment = std::array<Value, accesses>;

  // `inside` is what the matrix has from the tile's origin on.
  TG_DEVICE OrderedTileIterator(const OrderedMatrix& matrix, std::int64_t entry, RowColumn origin,
                                RowColumn inside, int thread)
      : matrix_(matrix),
        first_(entry * matrix.stride + matrix.offset(origin)),
        inside_(inside),
        thread_(thread) {}

  [[nodiscard]] TG_DEVICE Fragment load() const {
    Fragment fragment{};
    for_each_inside([&](int i, auto* address) {
      fragment[i] = converted<Value>(isa::load_global<std::remove_pointer_t<decltype(address)>>(address));
      if constexpr (is_complex_v<Value>) {
        if (matrix_.conjugate) fragment[i].imaginary = -fragment[i].imaginary;
      }
    });
    return fragment;
  }

  TG_DEVICE void store(const Fragment& fragment) const {
    for_each_inside([&](int i, auto* address) {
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
    const int lane = thread_ % side;
    const int line = thread_ / side + access * (threads / side);
    return matrix_.rows_are_contiguous() ? RowColumn{line, lane} : RowColumn{lane, line};
  }

  [[nodiscard]] TG_DEVICE isa::SharedAddress shared_address(isa::SharedAddress tile, int access) const {
    const RowColumn at = position(access);
    return tile + (at.row * (side + 1) + at.column) * bytes_of<Value>;
  }

  // In every order, eight lines on is the same step from any line of a tile.
  template <class Action>
  TG_DEVICE void for_each_inside(const Action& action) const {
    static_assert(threads / side == 8);
    const std::int64_t start = matrix_.offset(position(0));
    const std::int64_t step = matrix_.offset(position(1)) - start;
    with_type<Value>(matrix_.type, [&](auto zero) {
      auto* const data = reinterpret_cast<decltype(zero)*>(matrix_.data);
      TG_UNROLL
      for (int i = 0; i < accesses; ++i) {
        const RowColumn at = position(i);
        if (at.row < inside_.row && at.column < inside_.column) action(i, data + (first_ + start + i * step));
      }
    });
  }

  OrderedMatrix matrix_;
  std::int64_t first_;
  RowColumn inside_;
  int thread_;
};

}  // namespace tgblas
