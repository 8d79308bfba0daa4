// Runs a grid, one cluster at a time and one fiber for each thread. A warp runs until all its lanes
// wait, and then the seed picks the next. The driver lets in one host thread at a time.
#pragma once

#include <vector>

#include "state.hpp"

namespace tgblas::isa::sim {

// Throws std::runtime_error at the first violation.
void run(Grid& grid);

// The rest is for instructions, which run on the fibers.
Thread& this_thread();

// Runs other threads until this one is woken.
void suspend(const char* instruction, SharedAddress mbarrier = 0);

// Empties the list.
void wake_all(std::vector<Thread*>& threads);

// Gives the turn to a random warp, maybe this one.
void reshuffle();

// A warp-wide instruction. The last lane to arrive calls `execute`, which finds each lane's
// `operands` through operands_of().
void gather_warp(const char* instruction, void* operands, void (*execute)(Warp&));

template <class Operands>
Operands& operands_of(Warp& warp, int lane) {
  return *static_cast<Operands*>(warp.operands[lane]);
}

}  // namespace tgblas::isa::sim
