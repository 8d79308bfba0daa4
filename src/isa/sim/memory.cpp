#include "memory.hpp"

#include "machine/banks.hpp"
#include "machine/global_memory.hpp"
#include "machine/scheduler.hpp"
#include "machine/shared_memory.hpp"

namespace tgblas::isa {

SharedAddress shared_base() { return sim::shared_start; }

const void* sim::global_to_load(const void* address, int bytes) {
  check_global_access(this_thread(), {"load_global", address, bytes, bytes, false});
  return address;
}

void* sim::global_to_store(void* address, int bytes) {
  check_global_access(this_thread(), {"store_global", address, bytes, bytes, true});
  return address;
}

const void* sim::shared_to_load(SharedAddress address, int bytes) {
  Thread& thread = this_thread();
  note_access(thread, {address, static_cast<std::uint8_t>(bytes), false});
  return thread.block->shared->read(thread, {Via::load, address, bytes, {thread.actor, thread.cluster->now}});
}

void* sim::shared_to_store(SharedAddress address, int bytes) {
  Thread& thread = this_thread();
  note_access(thread, {address, static_cast<std::uint8_t>(bytes), true});
  return thread.block->shared->write(thread,
                                     {Via::store, address, bytes, {thread.actor, thread.cluster->now}});
}

}  // namespace tgblas::isa
