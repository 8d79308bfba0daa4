#pragma once

#include <type_traits>

#include "isa.hpp"

namespace tgblas {

// Calls `body` with `index`, which is in [first, end), as a compile-time constant. Registers have no
// run-time index, so a loop that walks them picks among one copy of its body for each index.
template <int end, int first = 0, class Body>
TG_DEVICE void with_constant(int index, const Body& body) {
  constexpr int middle = (first + end) / 2;
  if constexpr (end - first == 1) {
    body(std::integral_constant<int, first>{});
  } else if (index < middle) {
    with_constant<middle, first>(index, body);
  } else {
    with_constant<end, middle>(index, body);
  }
}

}  // namespace tgblas
