// What happens when a barrier of any kind fills up.
#pragma once

#include "state.hpp"

namespace tgblas::isa::sim {

// Adds what the thread knows and has done, with its warp's finished warp-wide reads.
void release(const Thread& thread, ClockSum& arrivals);

// Each wakes the waiting threads if no more are due, and says whether it did.
bool open_if_complete(Block& block, Barrier& barrier);
bool open_if_complete(Cluster& cluster);

void end_phase_if_complete(Cluster& cluster, Mbarrier& barrier);

// Fails unless `block` is running and has an mbarrier at `address` that `user` may use.
Mbarrier& find_mbarrier(const Thread& user, Block& block, SharedAddress address, const char* instruction);

}  // namespace tgblas::isa::sim
