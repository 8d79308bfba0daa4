// The tensor memory accelerator: one thread moves a whole box between global and shared memory.
// `map` is part of a TG_GRID_CONSTANT kernel parameter. The shared address is a multiple of 128, and
// the box's first element lies on a 16-byte boundary. sm_90.
#pragma once

#include "isa/roaming_map.hpp"
#include "kernel.hpp"

namespace tgblas::isa {

TG_DEVICE void prefetch_tensor_map(const TensorMap& map) {
  asm volatile("prefetch.tensormap [%0];" ::"l"(&map) : "memory");
}

// Clips to the element. Counts the whole box's bytes, zero fill included, on `barrier`.
TG_DEVICE void tma_load(SharedAddress target, const TensorMap& map, PitchLinear at, SharedAddress barrier,
                        int layer = 0) {
  asm volatile(
      "cp.async.bulk.tensor.3d.shared::cluster.global.mbarrier::complete_tx::bytes"
      " [%0], [%1, {%2, %3, %5}], [%4];" ::"r"(target),
      "l"(&map), "r"(at.contiguous), "r"(at.strided), "r"(barrier), "r"(layer)
      : "memory");
}

// The same, into the same addresses of every block whose rank has its bit set in `ranks`.
TG_DEVICE void tma_load_multicast(SharedAddress target, const TensorMap& map, PitchLinear at,
                                  SharedAddress barrier, std::uint16_t ranks, int layer = 0) {
  asm volatile(
      "cp.async.bulk.tensor.3d.shared::cluster.global.mbarrier::complete_tx::bytes.multicast::cluster"
      " [%0], [%1, {%2, %3, %6}], [%4], %5;" ::"r"(target),
      "l"(&map), "r"(at.contiguous), "r"(at.strided), "r"(barrier), "h"(ranks), "r"(layer)
      : "memory");
}

// Asks L2 for the box, and does not wait. It may come before wait_for_prior_grid().
TG_DEVICE void tma_prefetch(const TensorMap& map, PitchLinear at, int layer) {
  asm volatile("cp.async.bulk.prefetch.tensor.3d.L2.global [%0, {%1, %2, %3}];" ::"l"(&map),
               "r"(at.contiguous), "r"(at.strided), "r"(layer)
               : "memory");
}

// Goes between a thread's stores to shared memory and the barrier after which TMA reads them.
TG_DEVICE void fence_for_tma() { asm volatile("fence.proxy.async.shared::cta;" ::: "memory"); }

TG_DEVICE std::uint64_t cache_policy(Eviction eviction) {
  std::uint64_t in_turn = 0;
  std::uint64_t first = 0;
  asm("createpolicy.fractional.L2::evict_normal.b64 %0;" : "=l"(in_turn));
  asm("createpolicy.fractional.L2::evict_first.b64 %0;" : "=l"(first));
  return eviction == Eviction::first ? first : in_turn;
}

// Writes whole 16-byte chunks, so up to 15 bytes past the end of each of the matrix's lines.
TG_DEVICE void tma_store(const TensorMap& map, PitchLinear at, SharedAddress source, int layer = 0,
                         Eviction eviction = Eviction::in_turn) {
  asm volatile(
      "cp.async.bulk.tensor.3d.global.shared::cta.bulk_group.L2::cache_hint"
      " [%0, {%1, %2, %4}], [%3], %5;" ::"l"(&map),
      "r"(at.contiguous), "r"(at.strided), "r"(source), "r"(layer), "l"(cache_policy(eviction))
      : "memory");
}

// Whether a roaming map has a matrix at this address.
TG_DEVICE bool tma_can_reach(const void* matrix) {
  return RoamingRanks::reach(reinterpret_cast<std::uintptr_t>(matrix));
}

// A load and a store through a roaming map.
TG_DEVICE void tma_load(SharedAddress target, const TensorMap& map, PitchLinear at, SharedAddress barrier,
                        const void* matrix) {
  const RoamingRanks ranks = RoamingRanks::of(reinterpret_cast<std::uintptr_t>(matrix));
  asm volatile(
      "cp.async.bulk.tensor.4d.shared::cluster.global.mbarrier::complete_tx::bytes"
      " [%0], [%1, {%2, %3, %5, %6}], [%4];" ::"r"(target),
      "l"(&map), "r"(at.contiguous), "r"(at.strided), "r"(barrier), "r"(ranks.small), "r"(ranks.large)
      : "memory");
}

TG_DEVICE void tma_store(const TensorMap& map, PitchLinear at, SharedAddress source, const void* matrix,
                         Eviction eviction = Eviction::in_turn) {
  const RoamingRanks ranks = RoamingRanks::of(reinterpret_cast<std::uintptr_t>(matrix));
  asm volatile(
      "cp.async.bulk.tensor.4d.global.shared::cta.bulk_group.L2::cache_hint"
      " [%0, {%1, %2, %4, %5}], [%3], %6;" ::"l"(&map),
      "r"(at.contiguous), "r"(at.strided), "r"(source), "r"(ranks.small), "r"(ranks.large),
      "l"(cache_policy(eviction))
      : "memory");
}

TG_DEVICE void tma_store_commit() { asm volatile("cp.async.bulk.commit_group;"); }

// Waits until all but the newest `pending` of this thread's groups have read their source. A block
// must not exit before all have.
template <int pending>
TG_DEVICE void tma_store_wait() {
  asm volatile("cp.async.bulk.wait_group.read %0;" ::"n"(pending) : "memory");
}

}  // namespace tgblas::isa
