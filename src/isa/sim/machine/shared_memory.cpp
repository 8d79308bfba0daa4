#include "shared_memory.hpp"

#include <algorithm>
#include <array>

#include "violation.hpp"

namespace tgblas::isa::sim {
namespace {

const char* name_of(Via via) {
  constexpr std::array names{"load_shared", "store_shared", "cp_async", "ldmatrix",      "stmatrix",
                             "tma_load",    "tma_store",    "wgmma",    "send_to_block", "mbarrier_init"};
  return names.at(static_cast<std::size_t>(via));
}

std::uint16_t byte_mask_of(SharedAddress address, int bytes) {
  return static_cast<std::uint16_t>(((1U << bytes) - 1) << address % chunk_bytes);
}

// TMA and wgmma have their own path to shared memory, on which a thread's stores show only after a fence.
bool needs_proxy_fence(Via write, Via read) {
  return write != Via::tma_load && (read == Via::tma_store || read == Via::wgmma);
}

// Whether the thread knows of the first of the actor's `events` that follows its access.
bool is_after_next(const Thread& thread, Stamp access, const std::vector<Time>& events) {
  const auto next = std::ranges::lower_bound(events, access.time);
  return next != events.end() && thread.is_after({access.actor, *next});
}

bool is_after_fence(const Thread& reader, Stamp write) {
  if (write.actor >= reader.cluster->threads.size())
    return true;  // An mbarrier's copies have no thread to fence.
  return is_after_next(reader, write, reader.cluster->threads[write.actor].proxy_fences);
}

// An arrival at an mbarrier can overtake its warp's loads, and TMA then overwrites what they have yet to
// read.
bool has_load_ended(const Thread& writer, Stamp load) {
  const Cluster& cluster = *writer.cluster;
  const Thread& reader = load.actor < cluster.threads.size()
                             ? cluster.threads[load.actor]
                             : cluster.warps[load.actor - cluster.threads.size()].lanes.front();
  return is_after_next(writer, load, reader.load_ends) ||
         is_after_next(writer, {reader.warp_actor, load.time}, reader.warp->load_ends);
}

}  // namespace

void SharedMemory::reset(int bytes) {
  const auto chunks = static_cast<std::size_t>(ceil_div(bytes, chunk_bytes));
  bytes_.assign(bytes, std::byte{poison_byte});
  if (chunks_.size() < chunks) chunks_.resize(chunks);
  for (Chunk& chunk : std::span(chunks_).first(chunks)) {
    chunk.writes.clear();
    chunk.reads.clear();
  }
}

const std::byte* SharedMemory::read(const Thread& thread, const SharedAccess& access) {
  Chunk& chunk = checked_chunk(thread, access);
  const std::uint16_t mask = byte_mask_of(access.address, access.bytes);
  for (const Record& write : chunk.writes) {
    if ((write.byte_mask & mask) == 0) continue;
    if (!thread.is_after(write.stamp)) fail_race(thread, access, write);
    if (needs_proxy_fence(write.via, access.via) && !is_after_fence(thread, write.stamp)) {
      fail(thread, "missing fence_for_tma: ", name_of(access.via), " at shared address ", Hex{access.address},
           " may not see the ", name_of(write.via), " of ", describe(*thread.cluster, write.stamp.actor));
    }
  }
  // A write that is ordered after this read is also ordered after the reads that this one follows.
  if (chunk.reads.size() == chunk.reads.capacity()) {
    std::erase_if(chunk.reads, [&](const Record& read) {
      return (read.byte_mask & ~mask) == 0 && thread.is_after(read.stamp);
    });
  }
  chunk.reads.push_back({access.stamp, mask, access.via});
  return at(access.address);
}

std::byte* SharedMemory::write(const Thread& thread, const SharedAccess& access) {
  Chunk& chunk = checked_chunk(thread, access);
  const std::uint16_t mask = byte_mask_of(access.address, access.bytes);
  for (std::vector<Record>* records : {&chunk.writes, &chunk.reads}) {
    for (Record& earlier : *records) {
      if ((earlier.byte_mask & mask) == 0) continue;
      if (!thread.is_after(earlier.stamp)) fail_race(thread, access, earlier);
      if (access.via == Via::tma_load && (earlier.via == Via::load || earlier.via == Via::ldmatrix) &&
          !has_load_ended(thread, earlier.stamp)) {
        fail(thread, "missing fence_for_tma: tma_load at shared address ", Hex{access.address},
             " may overtake the ", name_of(earlier.via), " of ",
             describe(*thread.cluster, earlier.stamp.actor));
      }
      earlier.byte_mask &= ~mask;
    }
    std::erase_if(*records, [](const Record& earlier) { return earlier.byte_mask == 0; });
  }
  chunk.writes.push_back({access.stamp, mask, access.via});
  return at(access.address);
}

const std::byte* SharedMemory::finish_read(SharedAddress address, Stamp stamp) {
  for (Record& read : chunk_at(address).reads) {
    if (read.stamp.actor == stamp.actor && read.stamp.time == unfinished) {
      read.stamp = stamp;
      break;
    }
  }
  return at(address);
}

std::byte* SharedMemory::finish_write(SharedAddress address, Stamp stamp) {
  for (Record& write : chunk_at(address).writes) {
    if ((write.byte_mask & byte_mask_of(address, 1)) != 0) write.stamp = stamp;
  }
  return at(address);
}

SharedMemory::Chunk& SharedMemory::checked_chunk(const Thread& thread, const SharedAccess& access) {
  if ((access.address & (access.bytes - 1U)) != 0) {
    fail(thread, "misaligned ", name_of(access.via), " of ", access.bytes, " bytes at shared address ",
         Hex{access.address});
  }
  const std::size_t end = shared_start + bytes_.size();
  if (access.address < shared_start || std::size_t{access.address} + access.bytes > end) {
    fail(thread, "out-of-bounds ", name_of(access.via), " of ", access.bytes, " bytes at shared address ",
         Hex{access.address}, "; the block has ", Hex{shared_start}, " to ", Hex{end});
  }
  return chunk_at(access.address);
}

void SharedMemory::fail_race(const Thread& thread, const SharedAccess& access, const Record& earlier) {
  const std::string what = text(name_of(access.via), " at shared address ", Hex{access.address});
  if (earlier.via == Via::mbarrier) fail(thread, what, " overlaps an mbarrier");
  const bool asynchronous =
      earlier.stamp.time == unfinished || earlier.via == Via::tma_load || earlier.via == Via::send;
  fail(thread, asynchronous ? "missing wait: " : "missing barrier: ", what, " races with the ",
       name_of(earlier.via), " of ", describe(*thread.cluster, earlier.stamp.actor));
}

}  // namespace tgblas::isa::sim
