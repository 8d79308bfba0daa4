// A block asks L2 for what a later block will load, so that memory works while the SMs multiply.
#pragma once

#include "isa.hpp"

namespace tgblas {

// For an operand of which each block takes the bytes that follow the block before's.
struct LookAhead {
  const std::byte* data = nullptr;  // that block 0 asks for
  int block_bytes = 0;
  int blocks = 0;  // that ask

  TG_DEVICE void prefetch(int block) const {
    if (block >= blocks) return;
    const auto first = reinterpret_cast<std::uintptr_t>(data + std::int64_t{block} * block_bytes);
    isa::prefetch_range(reinterpret_cast<const void*>(first & ~std::uintptr_t{15}), block_bytes & -16);
  }
};

}  // namespace tgblas
