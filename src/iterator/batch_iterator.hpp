// Moves a block's entries of a batch between global memory and their image in shared memory.
#pragma once

#include <algorithm>

#include "isa.hpp"
#include "iterator/run_ends.hpp"
#include "iterator/staged_batch.hpp"

namespace tgblas {

// Finds entries in the image. Each starts at its slot, or in a scattered batch `phase` bytes later.
struct ImageCursor {
  isa::SharedAddress first = 0;
  int entry_bytes = 0;
  isa::SharedAddress pointers = 0;

  [[nodiscard]] TG_DEVICE isa::SharedAddress slot(int entry) const { return first + entry * entry_bytes; }

  [[nodiscard]] TG_DEVICE std::uint32_t phase(int entry) const {
    return isa::load_shared<std::uint32_t>(pointers + entry * bytes_of<std::byte*>) % image_chunk_bytes;
  }
};

// A run is whole chunks, which the block's threads share, and two ends, which one thread moves in
// ever narrower accesses. Every address and length is a multiple of `grain` bytes.
template <int grain, int threads, bool has_cp_async>
class BatchIterator {
 public:
  TG_DEVICE BatchIterator(const StagedBatch& batch, const BatchPart& part, isa::SharedAddress shared,
                          unsigned first_entry, unsigned piece)
      : batch_(batch),
        part_(part),
        data_(batch.data + first_entry * (batch.scattered ? pointer_bytes : batch.entry_bytes)),
        piece_bytes_(piece * batch.piece_bytes),
        shared_(shared) {
    if (!batch.scattered) data_ += piece_bytes_;
  }

  // For a scattered batch, the block first fetches and keeps each entry's pointer, and then meets.
  [[nodiscard]] TG_DEVICE std::byte* fetch_pointer(int entry) const {
    return isa::load_global<std::byte*>(data_ + entry * pointer_bytes);
  }

  TG_DEVICE void keep_pointer(int entry, const std::byte* pointer) const {
    isa::store_shared(pointer_slot(entry),
                      reinterpret_cast<std::uintptr_t>(pointer) + batch_.entry_bytes + piece_bytes_);
  }

  [[nodiscard]] TG_DEVICE ImageCursor cursor() const {
    return {shared_ + batch_.image_offset + (batch_.scattered ? 0 : phase_of(data_)),
            batch_.image.entry_bytes, pointer_slot(0)};
  }

  TG_DEVICE void load_chunks() const {
    if constexpr (has_cp_async) {
      for_each_chunk([&](Place at) {
        batch_.is_common ? isa::cp_async_kept(at.shared, at.global)
                         : isa::cp_async<chunk>(at.shared, at.global, chunk);
      });
    } else {
      constexpr int in_flight = 4;
      TG_NO_UNROLL
      for (unsigned number = isa::thread_index() * chunk; number < part_.room;
           number += in_flight * threads * chunk) {
        load_through_registers<in_flight>(number);
      }
    }
  }

  // Apart from load_chunks(), because this may wait for memory: ask for all chunks first.
  TG_DEVICE void load_ends() const {
    for_each_ragged_run([&](Place run) { load_run_ends<grain, has_cp_async>(run, part_.run_bytes); });
  }

  TG_DEVICE void store() const {
    for_each_chunk([](Place at) { isa::store_global(at.global, isa::load_shared<Chunk>(at.shared)); });
    for_each_ragged_run([&](Place run) { store_run_ends<grain>(run, part_.run_bytes); });
  }

 private:
  static constexpr int chunk = image_chunk_bytes;
  static constexpr int pointer_bytes = bytes_of<std::byte*>;
  using Chunk = isa::Words<chunk>;
  using Place = ImagePlace;

  [[nodiscard]] TG_DEVICE isa::SharedAddress pointer_slot(unsigned entry) const {
    return shared_ + batch_.pointers_offset + entry * pointer_bytes;
  }

  [[nodiscard]] TG_DEVICE std::byte* kept_pointer(unsigned entry) const {
    return isa::load_shared<std::byte*>(pointer_slot(entry));
  }

  // The entry starts `skipped_bytes` after `anchor`, which gives the image its alignment.
  [[nodiscard]] TG_DEVICE Place run_at(std::byte* anchor, unsigned entry, unsigned line,
                                       std::int64_t skipped_bytes) const {
    return {anchor + (skipped_bytes + line * batch_.pitch_bytes),
            shared_ + batch_.image_offset + line * batch_.image.pitch_bytes +
                entry * batch_.image.entry_bytes + phase_of(anchor)};
  }

  [[nodiscard]] TG_DEVICE Place locate_run(unsigned entry, unsigned line) const {
    return batch_.scattered ? run_at(kept_pointer(entry), entry, line, 0)
                            : run_at(data_, entry, line, entry * batch_.entry_bytes);
  }

  // False where the run, by its length or its alignment, has fewer chunks than it has room for.
  TG_DEVICE bool chunk_in_run(Place start, unsigned in_run, Place& at) const {
    const unsigned offset = -start.shared % chunk + in_run;
    at = start + offset;
    return static_cast<int>(offset) <= part_.run_bytes - chunk;
  }

  TG_DEVICE bool locate_chunk(unsigned number, Place& at) const {
    const auto [entry, in_entry] = batch_.entry_room.divide(number);
    const auto [line, in_run] = batch_.run_room.divide(in_entry);
    return chunk_in_run(locate_run(entry, line), in_run, at);
  }

  template <class Move>
  TG_DEVICE void for_each_chunk(const Move& move) const {
    if (batch_.scattered) {
      find_each_chunk(
          move, [&](unsigned entry, unsigned line) { return run_at(kept_pointer(entry), entry, line, 0); });
    } else if (batch_.step_room == 0) {
      find_each_chunk(move, [&](unsigned entry, unsigned line) {
        return run_at(data_, entry, line, entry * batch_.entry_bytes);
      });
    } else {
      step_through_chunks(move);
    }
  }

  // A thread takes the same chunk of several entries.
  template <class Move, class FindRun>
  TG_DEVICE void find_each_chunk(const Move& move, const FindRun& find_run) const {
    const unsigned room = std::min(part_.room, batch_.entries_at_once * batch_.entry_room.value());
    TG_NO_UNROLL
    for (unsigned number = isa::thread_index() * chunk; number < room; number += threads * chunk) {
      const auto [first_entry, in_entry] = batch_.entry_room.divide(number);
      const auto [line, in_run] = batch_.run_room.divide(in_entry);
      TG_NO_UNROLL
      for (unsigned entry = first_entry; entry < part_.entries; entry += batch_.entries_at_once) {
        if (Place at{}; chunk_in_run(find_run(entry, line), in_run, at)) move(at);
      }
    }
  }

  template <class Move>
  TG_DEVICE void step_through_chunks(const Move& move) const {
    // The threads are rotated so that in a long run each eight of them share a cache line.
    const unsigned lead = (reinterpret_cast<std::uintptr_t>(data_) + chunk - 1) & (128 - chunk);
    const unsigned number = (isa::thread_index() * chunk - lead) % (threads * chunk);
    const auto [entry, in_entry] = batch_.entry_room.divide(number);
    const auto [line, in_run] = batch_.run_room.divide(in_entry);
    Place at{};
    if (!chunk_in_run(run_at(data_, entry, line, entry * batch_.entry_bytes), in_run, at) ||
        number >= std::min(batch_.step_room, part_.room))
      return;
    const isa::SharedAddress last =
        shared_ + batch_.image_offset + phase_of(data_) + part_.span_bytes - chunk;
    TG_NO_UNROLL
    for (; at.shared <= last; at = {at.global + batch_.global_step, at.shared + batch_.shared_step}) move(at);
  }

  // Asks for `count` chunks before it waits for the first.
  template <int count>
  TG_DEVICE void load_through_registers(unsigned number) const {
    Place at{};
    const bool exists = number < part_.room && locate_chunk(number, at);
    const Chunk words = exists ? isa::load_global<Chunk>(at.global) : Chunk{};
    if constexpr (count > 1) load_through_registers<count - 1>(number + threads * chunk);
    if (exists) isa::store_shared(at.shared, words);
  }

  template <class Move>
  TG_DEVICE void for_each_ragged_run(const Move& move) const {
    TG_NO_UNROLL
    for (int run = isa::thread_index(); run < (grain < chunk ? part_.ragged_runs : 0); run += threads) {
      const auto [entry, line] = batch_.runs_per_entry.divide(run);
      const Place start = locate_run(entry, line);
      if ((start.shared | part_.run_bytes) % chunk != 0) move(start);
    }
  }

  const StagedBatch& batch_;
  const BatchPart& part_;
  std::byte* data_;
  std::int64_t piece_bytes_;
  isa::SharedAddress shared_;
};

}  // namespace tgblas
