#pragma once

#include "kernel.hpp"

namespace tgblas::isa {

// The value of the lane whose number is this one's XOR `lanes`. The whole warp calls it.
TG_DEVICE std::uint32_t shuffle_xor(std::uint32_t value, int lanes) {
  return __shfl_xor_sync(0xffffffffU, value, lanes);
}

// Bit i is lane i's `vote`. The whole warp calls it.
TG_DEVICE std::uint32_t ballot(bool vote) { return __ballot_sync(0xffffffffU, vote); }

}  // namespace tgblas::isa
