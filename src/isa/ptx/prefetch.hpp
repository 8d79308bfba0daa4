#pragma once

#include "kernel.hpp"

namespace tgblas::isa {

// Asks L2 for one byte's line, and does not wait.
TG_DEVICE void prefetch_global(const void* address) {
  asm volatile("prefetch.global.L2 [%0];" ::"l"(address) : "memory");
}

// Asks L2 for a range whose address and length are multiples of 16 bytes, and does not wait. Every store
// goes through L2, so this may come before wait_for_prior_grid(). sm_90.
TG_DEVICE void prefetch_range(const void* address, int bytes) {
  asm volatile("cp.async.bulk.prefetch.L2.global [%0], %1;" ::"l"(address), "r"(bytes) : "memory");
}

}  // namespace tgblas::isa
