// Tensor cores truncate their float sums instead of rounding them, so the error of a long sum grows
// with k, not with its square root: by about 1.2e-9 k on Hopper. A kernel with registers to spare
// bounds this drift. It starts afresh every so often, and adds up the pieces with ordinary additions.
#pragma once

#include "isa.hpp"

namespace tgblas {

TG_DEVICE void add_sums(float& total, float piece) { total += piece; }

template <class T, std::size_t count>
TG_DEVICE void add_sums(std::array<T, count>& totals, const std::array<T, count>& pieces) {
  TG_UNROLL
  for (std::size_t i = 0; i < count; ++i) add_sums(totals[i], pieces[i]);
}

}  // namespace tgblas
