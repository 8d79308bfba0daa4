#include "prefetch.hpp"

#include <utility>

#include "machine/global_memory.hpp"
#include "machine/scheduler.hpp"
#include "machine/violation.hpp"

namespace tgblas::isa {

void prefetch_global(const void* address) {
  if (address == nullptr) fail(sim::this_thread(), "prefetch_global of a null pointer");
}

void prefetch_range(const void* address, int bytes) {
  sim::Thread& thread = sim::this_thread();
  require_arch(thread, 90, "prefetch_range");
  if (bytes <= 0 || bytes % 16 != 0) fail(thread, "prefetch_range takes a multiple of 16 bytes, not ", bytes);
  const bool waited = std::exchange(thread.prior_grid_done, true);
  check_global_access(thread, {"prefetch_range", address, bytes, 16, false});
  thread.prior_grid_done = waited;
}

}  // namespace tgblas::isa
