// The driver reuses a destroyed context's address, but never its id.
#pragma once

#include <cuda.h>

#include <cstdint>
#include <optional>

#include "driver_function.hpp"

namespace tgblas::isa {

// Null stands for the current context.
inline std::optional<std::uint64_t> id_of(CUcontext context) {
  static auto* const get_id = driver_function<decltype(cuCtxGetId)>("cuCtxGetId");
  unsigned long long id = 0;
  if (get_id == nullptr || get_id(context, &id) != CUDA_SUCCESS) return {};
  return id;
}

}  // namespace tgblas::isa
