#pragma once

#include <cstdint>

namespace tgblas {

// Whether every line of a matrix starts on a boundary of `bytes`.
inline bool lines_aligned(const void* data, std::int64_t pitch_bytes, int bytes) {
  return reinterpret_cast<std::uintptr_t>(data) % bytes == 0 && pitch_bytes % bytes == 0;
}

}  // namespace tgblas
