// cp.async poisons its target at once, and delivers at the wait.
#pragma once

#include "kernel.hpp"

namespace tgblas::isa {

namespace sim {

void start_copy(SharedAddress target, int bytes, const void* source, int source_bytes);
void finish_copies(int pending);

}  // namespace sim

template <int bytes>
TG_DEVICE void cp_async(SharedAddress target, const void* source, int source_bytes) {
  static_assert(bytes == 4 || bytes == 8 || bytes == 16);
  sim::start_copy(target, bytes, source, source_bytes);
}

TG_DEVICE void cp_async_kept(SharedAddress target, const void* source) { cp_async<16>(target, source, 16); }

void cp_async_commit();

template <int pending>
TG_DEVICE void cp_async_wait() {
  sim::finish_copies(pending);
}

void cp_async_hold(SharedAddress barrier);

}  // namespace tgblas::isa
