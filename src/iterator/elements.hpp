// Between the raw words that iterators move and the numbers that arithmetic needs.
#pragma once

#include <bit>

#include "isa.hpp"

namespace tgblas {

// Element `index` of packed T.
template <class T, std::size_t count>
TG_DEVICE Widened<T> element(const std::array<std::uint32_t, count>& words, int index) {
  const int first = index * bytes_of<T> / 4;
  if constexpr (is_complex_v<T>) {
    using Part = decltype(T::real);
    using WidePart = decltype(Widened<T>::real);
    return {static_cast<WidePart>(element<Part>(words, 2 * index)),
            static_cast<WidePart>(element<Part>(words, 2 * index + 1))};
  } else if constexpr (sizeof(T) == 1) {
    return static_cast<std::int8_t>(words[first] >> (index % 4 * 8));
  } else if constexpr (sizeof(T) == 2) {
    return isa::widen(T{static_cast<std::uint16_t>(words[first] >> (index % 2 * 16))});
  } else if constexpr (sizeof(T) == 4) {
    return std::bit_cast<T>(words[first]);
  } else {
    return std::bit_cast<T>(std::array{words[first], words[first + 1]});
  }
}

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

// Rounds one value to T.
template <class T, class Value>
TG_DEVICE T rounded_to(Value value) {
  if constexpr (std::is_same_v<T, Value>) {
    return value;
  } else if constexpr (sizeof(T) == 2) {
    return T{static_cast<std::uint16_t>(isa::round_pair<T>(value, 0))};
  } else {
    return isa::round_to_int8(value);
  }
}

// Sum `index` of a lane's isa::SumRegisters.
template <class Sum, class Registers>
TG_DEVICE Widened<Sum> sum_at(const Registers& registers, int index) {
  if constexpr (std::is_same_v<Sum, Half>) {
    return element<Half>(registers, index);
  } else {
    return registers[index];
  }
}

// Word `index` of a value, counted as it lies in memory.
template <class T>
TG_DEVICE std::uint32_t word_of(T value, std::size_t index) {
  if constexpr (is_complex_v<T>) {
    constexpr std::size_t part_words = sizeof(T) / 8;
    return word_of(index < part_words ? value.real : value.imaginary, index % part_words);
  } else if constexpr (sizeof(T) == 4) {
    return std::bit_cast<std::uint32_t>(value);
  } else {
    return static_cast<std::uint32_t>(std::bit_cast<std::uint64_t>(value) >> (index * 32));
  }
}

// Flips a bit, which leaves the floating-point units to the multiply-adds.
template <class T>
TG_DEVICE Complex<T> conjugated(Complex<T> value) {
  using Bits = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;
  constexpr Bits sign = Bits{1} << (8 * sizeof(T) - 1);
  return {value.real, std::bit_cast<T>(std::bit_cast<Bits>(value.imaginary) ^ sign)};
}

// Rounds to T, and packs.
template <class T, std::size_t count>
TG_DEVICE isa::Words<count * sizeof(T)> packed(const std::array<Widened<T>, count>& values) {
  isa::Words<count * sizeof(T)> words{};
  TG_UNROLL
  for (std::size_t i = 0; i < words.size(); ++i) {
    if constexpr (sizeof(T) == 2) {
      words[i] = isa::round_pair<T>(values[2 * i], values[2 * i + 1]);
    } else {
      words[i] = word_of(values[i * 4 / sizeof(T)], i % (sizeof(T) / 4));
    }
  }
  return words;
}

}  // namespace tgblas
