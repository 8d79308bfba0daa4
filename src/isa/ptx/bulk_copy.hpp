// TMA without a tensor map: one thread moves a range between global and shared memory. Both addresses and
// the length are multiples of 16 bytes. The fences and waits are those of tma.hpp. sm_90.
#pragma once

#include "kernel.hpp"

namespace tgblas::isa {

// Counts its bytes on `barrier`.
TG_DEVICE void bulk_load(SharedAddress target, const void* source, int bytes, SharedAddress barrier) {
  asm volatile(
      "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], %2, [%3];" ::"r"(target),
      "l"(source), "r"(bytes), "r"(barrier)
      : "memory");
}

TG_DEVICE void bulk_store(void* target, SharedAddress source, int bytes) {
  asm volatile("cp.async.bulk.global.shared::cta.bulk_group [%0], [%1], %2;" ::"l"(target), "r"(source),
               "r"(bytes)
               : "memory");
}

}  // namespace tgblas::isa
