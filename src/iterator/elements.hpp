// Between the raw words that iterators move and the numbers that arithmetic needs.
#pragma once

#include <bit>

#include "isa.hpp"

namespace tgblas {

// Element `index` of packed T.
template <class T, std::size_t count>
TG_DEVICE Widened<T> element(const std::array<std::uint32_t, count>& words, int index) {
  const int first = index * bytes_of<T> / 4;
  if constexpr (sizeof(T) == 1) {
    return static_cast<std::int8_t>(words[first] >> (index % 4 * 8));
  } else if constexpr (sizeof(T) == 2) {
    return isa::widen(T{static_cast<std::uint16_t>(words[first] >> (index % 2 * 16))});
  } else if constexpr (sizeof(T) == 4) {
    return std::bit_cast<T>(words[first]);
  } else {
    return std::bit_cast<T>(std::uint64_t{words[first + 1]} << 32 | words[first]);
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

// Rounds to T, and packs.
template <class T, std::size_t count>
TG_DEVICE isa::Words<count * sizeof(T)> packed(const std::array<Widened<T>, count>& values) {
  isa::Words<count * sizeof(T)> words{};
  TG_UNROLL
  for (std::size_t i = 0; i < words.size(); ++i) {
    if constexpr (sizeof(T) == 2) {
      words[i] = isa::round_pair<T>(values[2 * i], values[2 * i + 1]);
    } else if constexpr (sizeof(T) == 4) {
      words[i] = std::bit_cast<std::uint32_t>(values[i]);
    } else {
      words[i] = static_cast<std::uint32_t>(std::bit_cast<std::uint64_t>(values[i / 2]) >> (i % 2 * 32));
    }
  }
  return words;
}

}  // namespace tgblas
