#include "cp_async.hpp"

#include <cstring>

#include "machine/banks.hpp"
#include "machine/barrier.hpp"
#include "machine/global_memory.hpp"
#include "machine/scheduler.hpp"
#include "machine/shared_memory.hpp"
#include "machine/violation.hpp"

namespace tgblas::isa {

// The source is read now, so that a guard page stops the thread that is at fault.
void sim::start_copy(SharedAddress target, int bytes, const void* source, int source_bytes) {
  Thread& thread = this_thread();
  require_arch(thread, 80, "cp_async");
  if (source_bytes < 0 || source_bytes > bytes) {
    fail(thread, "cp_async of ", bytes, " bytes cannot take ", source_bytes, " from its source");
  }
  AsyncCopy copy{target, bytes};
  if (source_bytes > 0) {
    check_global_access(thread, {"cp_async", source, bytes, bytes, false});
    std::memcpy(copy.data.data(), source, source_bytes);
  }
  const SharedAccess access{Via::cp_async, target, bytes, {thread.actor, unfinished}};
  std::memset(thread.block->shared->write(thread, access), poison_byte, bytes);
  note_access(thread, {target, static_cast<std::uint8_t>(bytes), true});
  thread.copies.add(copy);
}

void cp_async_commit() {
  sim::Thread& thread = sim::this_thread();
  sim::require_arch(thread, 80, "cp_async_commit");
  thread.copies.commit();
}

namespace {

void deliver(sim::Thread& thread, int pending, sim::Actor writer) {
  thread.copies.wait(pending, [&](const sim::AsyncCopy& copy) {
    std::byte* target = thread.block->shared->finish_write(copy.target, {writer, thread.cluster->now});
    std::memcpy(target, copy.data.data(), copy.bytes);
  });
}

}  // namespace

void sim::finish_copies(int pending) {
  Thread& thread = this_thread();
  require_arch(thread, 80, "cp_async_wait");
  deliver(thread, pending, thread.actor);
}

// As for a TMA load, the mbarrier becomes the writer, so only the end of its phase makes the copies readable.
void cp_async_hold(SharedAddress barrier) {
  sim::Thread& thread = sim::this_thread();
  thread.copies.commit();
  deliver(thread, 0, find_mbarrier(thread, *thread.block, barrier, "cp_async_hold").actor);
}

}  // namespace tgblas::isa
