// There is no cache, but a prefetch must keep the rules of a load.
#pragma once

#include "memory.hpp"

namespace tgblas::isa {

inline void prefetch_range(const void* address, int bytes) {
  sim::global_to_load(address, 16);
  sim::global_to_load(static_cast<const std::byte*>(address) + bytes - 16, 16);
}

}  // namespace tgblas::isa
