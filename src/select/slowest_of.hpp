#pragma once

#include <cmath>

namespace tgblas {

// The longest of several things that run side by side, and more as others come close to it.
template <class... Times>
double slowest_of(Times... times) {
  const auto squared = [](double value) { return value * value; };
  return std::sqrt(std::sqrt(std::sqrt((squared(squared(squared(times))) + ...))));
}

}  // namespace tgblas
