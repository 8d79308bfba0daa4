// A TMA load delivers when its mbarrier is waited for, and a store at tma_store_wait().
#pragma once

#include "kernel.hpp"

namespace tgblas::isa {

namespace sim {

void finish_tma_stores(int pending);

}  // namespace sim

void prefetch_tensor_map(const TensorMap& map);

void tma_load(SharedAddress target, const TensorMap& map, PitchLinear at, SharedAddress barrier,
              int layer = 0);
void tma_load_multicast(SharedAddress target, const TensorMap& map, PitchLinear at, SharedAddress barrier,
                        std::uint16_t ranks, int layer = 0);

void tma_prefetch(const TensorMap& map, PitchLinear at, int layer);

void fence_for_tma();
void tma_store(const TensorMap& map, PitchLinear at, SharedAddress source, int layer = 0,
               Eviction eviction = Eviction::in_turn);
bool tma_can_reach(const void* matrix);
void tma_load(SharedAddress target, const TensorMap& map, PitchLinear at, SharedAddress barrier,
              const void* matrix);
void tma_store(const TensorMap& map, PitchLinear at, SharedAddress source, const void* matrix,
               Eviction eviction = Eviction::in_turn);

void tma_store_commit();

template <int pending>
TG_DEVICE void tma_store_wait() {
  sim::finish_tma_stores(pending);
}

}  // namespace tgblas::isa
