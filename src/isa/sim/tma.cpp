#include "tma.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "bulk_copy.hpp"
#include "isa/roaming_map.hpp"
#include "machine/barrier.hpp"
#include "machine/global_memory.hpp"
#include "machine/scheduler.hpp"
#include "machine/shared_memory.hpp"
#include "machine/tensor_map.hpp"
#include "machine/violation.hpp"

namespace tgblas::isa {

namespace sim {
namespace {

// The bytes count at once and the data comes at the wait: each as early, or late, as on any chip.
// The mbarrier is the writer, so only the end of its phase makes the box readable.
void start_load(const Thread& thread, const BoxCopy& copy, Block& block, SharedAddress barrier_address) {
  Mbarrier& barrier = find_mbarrier(thread, block, barrier_address, "tma_load");
  const Stamp stamp{barrier.actor, thread.cluster->now};
  for (int offset = 0; offset < box_bytes(copy.map); offset += chunk_bytes) {
    const SharedAccess access{Via::tma_load, chunk_address(copy, offset), chunk_bytes, stamp};
    std::memset(block.shared->write(thread, access), poison_byte, chunk_bytes);
  }
  barrier.counted.push_back(copy);
  barrier.missing_bytes -= box_bytes(copy.map);
  end_phase_if_complete(*thread.cluster, barrier);
}

// `matrix` is null unless the instruction is one for roaming maps.
BoxCopy checked_copy(const TensorMap& map, PitchLinear at, int layer, SharedAddress shared, bool store,
                     const void* matrix = nullptr) {
  const char* instruction = store ? "tma_store" : "tma_load";
  BoxCopy copy{decode(this_thread(), map, instruction), at, shared, layer};
  if (copy.map.roams != (matrix != nullptr))
    fail(this_thread(), instruction, " and its tensor map differ in rank");
  if (copy.map.roams) {
    if (!tma_can_reach(matrix))
      fail(this_thread(), "misaligned ", instruction, ": a roaming map has no matrix there");
    const TensorMapSpec& spec = copy.map;
    if (std::min(at.contiguous, at.strided) < 0 || at.contiguous >= spec.extent.contiguous ||
        at.strided >= spec.extent.strided) {
      fail(this_thread(), "out-of-bounds ", instruction,
           ": a box of a roaming map must start inside the matrix");
    }
    copy.map.data = matrix;
  }
  check_box(this_thread(), copy, instruction, store);
  return copy;
}

// A range is a box whose lines are single chunks, which no swizzle moves.
BoxCopy checked_range(const char* instruction, const void* global, SharedAddress shared, int bytes,
                      bool store) {
  const Thread& thread = this_thread();
  require_arch(thread, 90, instruction);
  if (bytes <= 0 || bytes % chunk_bytes != 0)
    fail(thread, instruction, " takes a multiple of 16 bytes, not ", bytes);
  if (shared % chunk_bytes != 0) fail(thread, "misaligned ", instruction, " at shared address ", Hex{shared});
  check_global_access(thread, {instruction, global, bytes, chunk_bytes, store});
  const PitchLinear chunks{chunk_bytes, bytes / chunk_bytes};
  return {{global, chunk_bytes, 1, chunks, chunks, chunk_bytes}, {}, shared};
}

void start_store(const BoxCopy& copy) {
  Thread& thread = this_thread();
  for (int offset = 0; offset < box_bytes(copy.map); offset += chunk_bytes) {
    thread.block->shared->read(
        thread, {Via::tma_store, chunk_address(copy, offset), chunk_bytes, {thread.actor, unfinished}});
  }
  thread.tma_stores.add(copy);
}

}  // namespace
}  // namespace sim

void prefetch_tensor_map(const TensorMap& map) { decode(sim::this_thread(), map, "prefetch_tensor_map"); }

void tma_load(SharedAddress target, const TensorMap& map, PitchLinear at, SharedAddress barrier, int layer) {
  const sim::Thread& thread = sim::this_thread();
  sim::start_load(thread, sim::checked_copy(map, at, layer, target, false), *thread.block, barrier);
}

void tma_load_multicast(SharedAddress target, const TensorMap& map, PitchLinear at, SharedAddress barrier,
                        std::uint16_t ranks, int layer) {
  const sim::Thread& thread = sim::this_thread();
  const sim::BoxCopy copy = sim::checked_copy(map, at, layer, target, false);
  std::vector<sim::Block>& blocks = thread.cluster->blocks;
  if (ranks == 0 || ranks >> blocks.size() != 0) {
    fail(thread, "tma_load_multicast names ranks ", sim::Hex{ranks}, " in a cluster of ", blocks.size());
  }
  for (sim::Block& block : blocks) {
    if ((ranks >> block.rank & 1) != 0) sim::start_load(thread, copy, block, barrier);
  }
}

void tma_prefetch(const TensorMap& map, PitchLinear at, int layer) {
  bool& has_waited = sim::this_thread().prior_grid_done;
  const bool had_waited = std::exchange(has_waited, true);
  sim::checked_copy(map, at, layer, 0, false);
  has_waited = had_waited;
}

void fence_for_tma() {
  sim::Thread& thread = sim::this_thread();
  require_arch(thread, 90, "fence_for_tma");
  thread.load_ends.push_back(thread.cluster->now);
  thread.proxy_fences.push_back(thread.cluster->now++);
}

void tma_store(const TensorMap& map, PitchLinear at, SharedAddress source, int layer, Eviction /*eviction*/) {
  sim::start_store(sim::checked_copy(map, at, layer, source, true));
}

bool tma_can_reach(const void* matrix) {
  return RoamingRanks::reach(reinterpret_cast<std::uintptr_t>(matrix));
}

void tma_load(SharedAddress target, const TensorMap& map, PitchLinear at, SharedAddress barrier,
              const void* matrix) {
  const sim::Thread& thread = sim::this_thread();
  sim::start_load(thread, sim::checked_copy(map, at, 0, target, false, matrix), *thread.block, barrier);
}

void tma_store(const TensorMap& map, PitchLinear at, SharedAddress source, const void* matrix,
               Eviction /*eviction*/) {
  sim::start_store(sim::checked_copy(map, at, 0, source, true, matrix));
}

void bulk_load(SharedAddress target, const void* source, int bytes, SharedAddress barrier) {
  const sim::Thread& thread = sim::this_thread();
  sim::start_load(thread, sim::checked_range("bulk_load", source, target, bytes, false), *thread.block,
                  barrier);
}

void bulk_store(void* target, SharedAddress source, int bytes) {
  sim::start_store(sim::checked_range("bulk_store", target, source, bytes, true));
}

void tma_store_commit() {
  sim::Thread& thread = sim::this_thread();
  require_arch(thread, 90, "tma_store_commit");
  thread.tma_stores.commit();
}

void sim::finish_tma_stores(int pending) {
  Thread& thread = this_thread();
  require_arch(thread, 90, "tma_store_wait");
  SharedMemory& shared = *thread.block->shared;
  thread.tma_stores.wait(pending, [&](const BoxCopy& copy) {
    for (int offset = 0; offset < box_bytes(copy.map); offset += chunk_bytes) {
      shared.finish_read(chunk_address(copy, offset), {thread.actor, thread.cluster->now});
    }
    store_box(copy, shared);
  });
}

}  // namespace tgblas::isa
