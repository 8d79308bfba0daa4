// The element types of a GEMM, as run-time tags and as C++ types.
#pragma once

#include <cstdint>
#include <string_view>
#include <tuple>
#include <type_traits>

#include "core/float16.hpp"

namespace tgblas {

enum class DataType : std::uint8_t { f16, bf16, f32, f64, i8, i32, ci8, c32, c64 };

template <class T>
struct alignas(2 * sizeof(T)) Complex {
  T real{};
  T imaginary{};
  constexpr bool operator==(const Complex&) const = default;
};

template <class T>
inline constexpr bool is_complex_v = false;
template <class T>
inline constexpr bool is_complex_v<Complex<T>> = true;

constexpr bool is_complex(DataType type) {
  return type == DataType::ci8 || type == DataType::c32 || type == DataType::c64;
}

// A real T drops the imaginary part.
template <class T>
constexpr T narrowed(Complex<double> value) {
  if constexpr (is_complex_v<T>) {
    using Part = decltype(T::real);
    return {static_cast<Part>(value.real), static_cast<Part>(value.imaginary)};
  } else {
    return static_cast<T>(value.real);
  }
}

template <DataType type>
using TypeOf = std::tuple_element_t<static_cast<std::size_t>(type),
                                    std::tuple<Half, BFloat16, float, double, std::int8_t, std::int32_t,
                                               Complex<std::int8_t>, Complex<float>, Complex<double>>>;

// The type in which registers hold, and the epilogue scales, values of type T.
template <class T>
using Widened = std::conditional_t<sizeof(T) == 2, std::conditional_t<is_complex_v<T>, Complex<float>, float>,
                                   std::conditional_t<sizeof(T) == 1, std::int32_t, T>>;

template <class T>
inline constexpr int bytes_of = static_cast<int>(sizeof(T));

constexpr int size_of(DataType type) {
  switch (type) {
    case DataType::i8:
      return 1;
    case DataType::f16:
    case DataType::bf16:
    case DataType::ci8:
      return 2;
    case DataType::f32:
    case DataType::i32:
      return 4;
    case DataType::f64:
    case DataType::c32:
      return 8;
    case DataType::c64:
      return 16;
  }
  return 0;
}

constexpr std::string_view name_of(DataType type) {
  switch (type) {
    case DataType::f16:
      return "f16";
    case DataType::bf16:
      return "bf16";
    case DataType::f32:
      return "f32";
    case DataType::f64:
      return "f64";
    case DataType::i8:
      return "i8";
    case DataType::i32:
      return "i32";
    case DataType::ci8:
      return "ci8";
    case DataType::c32:
      return "c32";
    case DataType::c64:
      return "c64";
  }
  return "";
}

}  // namespace tgblas
