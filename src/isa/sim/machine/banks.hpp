// Counts bank conflicts. Shared memory has 32 banks, 4 bytes wide, and each serves one word per pass.
#pragma once

#include <span>

#include "state.hpp"

namespace tgblas::isa::sim {

// The extra passes of one instruction in which the lanes in `active` move `bytes` each.
int count_conflicts(std::span<const SharedAddress, warp_size> addresses, std::uint32_t active, int bytes);

// Lanes run plain accesses one after another, so these are noted, and counted when the warp next meets.
inline void note_access(Thread& thread, BankAccess access) {
  thread.bank_accesses.push_back(access);
  thread.warp->has_bank_accesses = true;
}

void count_noted_accesses(Warp& warp);

}  // namespace tgblas::isa::sim
