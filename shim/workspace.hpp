// The scratch memory that a program lends with cublasSetWorkspace.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>

namespace tgblas::shim {

struct Workspace {
  void* data = nullptr;  // on a 256-byte boundary
  std::int64_t bytes = 0;
};

inline Workspace aligned_part(void* data, std::size_t bytes) {
  constexpr std::size_t most = std::numeric_limits<std::int64_t>::max();
  if (data == nullptr || std::align(256, 1, data, bytes) == nullptr) return {};
  return {data, static_cast<std::int64_t>(std::min(bytes, most))};
}

}  // namespace tgblas::shim
