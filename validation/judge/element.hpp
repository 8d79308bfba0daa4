// The types that a matrix can hold.
#pragma once

#include <cstdint>

#include "judge/portable.hpp"

namespace tgblas::validation {

enum class Element : std::uint8_t { f16, bf16, f32, f64, i8, i32 };

PORTABLE constexpr int bytes_of(Element element) {
  switch (element) {
    case Element::i8:
      return 1;
    case Element::f16:
    case Element::bf16:
      return 2;
    case Element::f64:
      return 8;
    default:
      return 4;
  }
}

}  // namespace tgblas::validation
