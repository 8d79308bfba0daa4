// The address swizzle of TMA and wgmma. It shares no code with layout/, or mistakes would cancel.
#pragma once

#include "isa/registers.hpp"

namespace tgblas::isa::sim {

// Bits 7 and up of the address flip bits 4 and up: one bit for a span of 32 bytes, three for 128.
constexpr SharedAddress swizzled(SharedAddress address, int span_bytes) {
  return address ^ (address >> 3 & static_cast<SharedAddress>(span_bytes - 16));
}

}  // namespace tgblas::isa::sim
