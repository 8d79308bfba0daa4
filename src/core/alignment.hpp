#pragma once

#include <cstdint>

namespace tgblas {

// Whether every line of a matrix starts on a boundary of `bytes`, a power of two.
inline bool lines_aligned(const void* data, std::int64_t pitch_bytes, int bytes) {
  return ((reinterpret_cast<std::uintptr_t>(data) | static_cast<std::uintptr_t>(pitch_bytes)) &
          (bytes - 1U)) == 0;
}

// Whether a tensor map can describe matrices at `data` that are `layer_bytes` apart.
inline bool tma_can_address(const void* data, std::int64_t pitch_bytes, std::int64_t layer_bytes) {
  constexpr std::int64_t limit = std::int64_t{1} << 40;
  return lines_aligned(data, pitch_bytes | layer_bytes, 16) && pitch_bytes > 0 && pitch_bytes < limit &&
         layer_bytes >= 0 && layer_bytes < limit;
}

}  // namespace tgblas
