// A block asks L2 for what will be loaded later, so that memory works while the SMs multiply or wait.
#pragma once

#include "isa.hpp"

namespace tgblas {

// For an operand of which each portion has the bytes that follow the one before's.
struct LookAhead {
  const std::byte* data = nullptr;
  int portion_bytes = 0;
  unsigned portions = 0;  // that are whole

  // It may come before wait_for_prior_grid().
  TG_DEVICE void prefetch(unsigned portion) const {
    if (portion >= portions) return;
    const auto first = reinterpret_cast<std::uintptr_t>(data + std::int64_t{portion} * portion_bytes);
    const int head = static_cast<int>(-first % 16);
    isa::prefetch_range(reinterpret_cast<const void*>(first + head), (portion_bytes - head) & -16);
  }
};

// None where a portion may hold no whole chunk.
inline LookAhead look_ahead(const std::byte* data, int portion_bytes, int portions) {
  return portion_bytes < 32 ? LookAhead{} : LookAhead{data, portion_bytes, static_cast<unsigned>(portions)};
}

}  // namespace tgblas
