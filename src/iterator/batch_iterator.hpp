// Moves a block's entries of a batch between global memory and their image in shared memory.
#pragma once

#include "isa.hpp"
#include "layout/batch_image.hpp"
#include "layout/small_divisor.hpp"

namespace tgblas {

// One of A, B and C, as the host describes it to every block.
struct StagedBatch {
  std::byte* data = nullptr;
  std::int64_t pitch_bytes = 0;
  std::int64_t entry_bytes = 0;  // to the next entry. With pointer arrays, from a pointer to its entry
  std::int64_t piece_bytes = 0;  // to the next piece of an entry that several blocks share
  BatchImage image;
  SmallDivisor runs_per_entry;
  SmallDivisor chunks_per_run;  // at most
  int image_offset = 0;         // in shared memory
  int pointers_offset = 0;
  bool scattered = false;
  bool runs_aligned = false;  // all start on 16-byte boundaries
};

// What one block takes of it.
struct BatchPart {
  int first_entry = 0;
  int entries = 0;
  int piece = 0;
  int line_bytes = 0;
  int lines = 0;
};

constexpr int run_bytes(const BatchImage& image, const BatchPart& part) {
  return part.line_bytes + (image.run != Run::line ? (part.lines - 1) * image.pitch_bytes : 0) +
         (image.run == Run::batch ? (part.entries - 1) * image.entry_bytes : 0);
}

// A run is whole chunks, which the block's threads share, and two ends, which one thread moves in
// ever narrower accesses. Every address and length is a multiple of `grain` bytes.
template <int grain, int threads, bool has_cp_async>
class BatchIterator {
 public:
  TG_DEVICE BatchIterator(const StagedBatch& batch, const BatchPart& part)
      : batch_(batch),
        part_(part),
        data_(batch.scattered
                  ? batch.data
                  : batch.data + part.first_entry * batch.entry_bytes + part.piece * batch.piece_bytes),
        run_bytes_(run_bytes(batch.image, part)) {
    const bool has_one_entry = batch.image.run == Run::batch || batch.image.entry_bytes == 0;
    runs_ = (has_one_entry ? 1 : part.entries) * (batch.image.run == Run::line ? part.lines : 1);
  }

  // For a scattered batch, the block first fetches and keeps each entry's pointer, and then meets.
  [[nodiscard]] TG_DEVICE std::byte* fetch_pointer(int entry) const {
    return isa::load_global<std::byte*>(data_ + (std::int64_t{part_.first_entry} + entry) * pointer_bytes) +
           batch_.entry_bytes + part_.piece * batch_.piece_bytes;
  }

  TG_DEVICE void keep_pointer(int entry, std::byte* pointer) const {
    isa::store_shared(pointer_slot(entry), pointer);
  }

  // Where an entry starts in the image.
  [[nodiscard]] TG_DEVICE isa::SharedAddress entry_address(int entry) const {
    return locate_entry(entry).shared;
  }

  TG_DEVICE void load_chunks() const {
    if constexpr (has_cp_async) {
      for_each_chunk([](Place at) { isa::cp_async<chunk>(at.shared, at.global, chunk); });
    } else {
      load_chunks_through_registers();
    }
  }

  // Apart from load_chunks(), because this may wait for memory: ask for all chunks first.
  TG_DEVICE void load_ends() const {
    for_each_ragged_run([&](Place run) {
      std::array<std::uint64_t, 2 * end_widths> held{};
      for_each_end_access(run, [&]<class Word>(Word, int index, Place at) {
        if constexpr (has_cp_async && sizeof(Word) >= 4) {
          isa::cp_async<bytes_of<Word>>(at.shared, at.global, bytes_of<Word>);
        } else {
          held[index] = isa::load_global<Word>(at.global);
        }
      });
      for_each_end_access(run, [&]<class Word>(Word, int index, Place at) {
        if constexpr (!has_cp_async || sizeof(Word) < 4)
          isa::store_shared(at.shared, static_cast<Word>(held[index]));
      });
    });
  }

  TG_DEVICE void store() const {
    for_each_chunk([](Place at) { isa::store_global(at.global, isa::load_shared<Chunk>(at.shared)); });
    for_each_ragged_run([&](Place run) {
      for_each_end_access(run, []<class Word>(Word, int, Place at) {
        isa::store_global(at.global, isa::load_shared<Word>(at.shared));
      });
    });
  }

 private:
  static constexpr int chunk = image_chunk_bytes;
  static constexpr int pointer_bytes = bytes_of<std::byte*>;
  static constexpr int end_widths = 4;
  using Chunk = isa::Words<chunk>;

  // One byte, in both memories.
  struct Place {
    std::byte* global;
    isa::SharedAddress shared;

    TG_DEVICE Place operator+(int bytes) const { return {global + bytes, shared + bytes}; }
  };

  [[nodiscard]] TG_DEVICE isa::SharedAddress pointer_slot(int entry) const {
    return isa::shared_base() + batch_.pointers_offset + entry * pointer_bytes;
  }

  [[nodiscard]] TG_DEVICE Place locate_entry(int entry) const {
    const isa::SharedAddress slot =
        isa::shared_base() + batch_.image_offset + entry * batch_.image.entry_bytes;
    const auto phase = [](const std::byte* pointer) {
      return static_cast<isa::SharedAddress>(reinterpret_cast<std::uintptr_t>(pointer) % chunk);
    };
    if (!batch_.scattered) return {data_ + entry * batch_.entry_bytes, slot + phase(data_)};
    auto* pointer = isa::load_shared<std::byte*>(pointer_slot(entry));
    return {pointer, slot + phase(pointer)};
  }

  [[nodiscard]] TG_DEVICE Place locate_run(int run) const {
    const auto [entry, line] = batch_.runs_per_entry.divide(run);
    const Place start = locate_entry(entry);
    return {start.global + line * batch_.pitch_bytes, start.shared + line * batch_.image.pitch_bytes};
  }

  [[nodiscard]] TG_DEVICE int chunk_count() const { return runs_ * batch_.chunks_per_run.value(); }

  // False where the run, by its length or its alignment, has fewer chunks than others may.
  TG_DEVICE bool locate_chunk(int index, Place& at) const {
    const auto [run, place] = batch_.chunks_per_run.divide(index);
    const Place start = locate_run(run);
    const int offset = static_cast<int>(-start.shared % chunk) + place * chunk;
    at = start + offset;
    return offset + chunk <= run_bytes_;
  }

  template <class Move>
  TG_DEVICE void for_each_chunk(const Move& move) const {
    TG_NO_UNROLL
    for (int index = isa::thread_index(); index < chunk_count(); index += threads) {
      if (Place at{}; locate_chunk(index, at)) move(at);
    }
  }

  TG_DEVICE void load_chunks_through_registers() const {
    constexpr int in_flight = 4;
    TG_NO_UNROLL
    for (int first = isa::thread_index(); first < chunk_count(); first += in_flight * threads) {
      std::array<Chunk, in_flight> chunks{};
      std::array<Place, in_flight> places{};
      std::array<bool, in_flight> exists{};
      TG_UNROLL
      for (int i = 0; i < in_flight; ++i) {
        exists[i] = first + i * threads < chunk_count() && locate_chunk(first + i * threads, places[i]);
        if (exists[i]) chunks[i] = isa::load_global<Chunk>(places[i].global);
      }
      TG_UNROLL
      for (int i = 0; i < in_flight; ++i) {
        if (exists[i]) isa::store_shared(places[i].shared, chunks[i]);
      }
    }
  }

  template <class Move>
  TG_DEVICE void for_each_ragged_run(const Move& move) const {
    const bool has_ends = grain < chunk && !(batch_.runs_aligned && run_bytes_ % chunk == 0);
    TG_NO_UNROLL
    for (int run = isa::thread_index(); has_ends && run < runs_; run += threads) {
      const Place start = locate_run(run);
      if ((start.shared | run_bytes_) % chunk != 0) move(start);
    }
  }

  // Ever wider up to the first 16-byte boundary, and ever narrower from the last one on.
  template <class Move>
  TG_DEVICE void for_each_end_access(Place run, const Move& move) const {
    int done = 0;
    const auto take = [&]<class Word>(Word word, int index) {
      if constexpr (sizeof(Word) >= grain) {
        const bool is_wanted = index >= end_widths || ((run.shared + done) & sizeof(Word)) != 0;
        if (is_wanted && done + bytes_of<Word> <= run_bytes_) {
          move(word, index, run + done);
          done += bytes_of<Word>;
        }
      }
    };
    take(std::uint8_t{}, 0);
    take(std::uint16_t{}, 1);
    take(std::uint32_t{}, 2);
    take(std::uint64_t{}, 3);
    done += (run_bytes_ - done) & -chunk;
    take(std::uint64_t{}, 4);
    take(std::uint32_t{}, 5);
    take(std::uint16_t{}, 6);
    take(std::uint8_t{}, 7);
  }

  const StagedBatch& batch_;
  BatchPart part_;
  std::byte* data_;
  int run_bytes_;
  int runs_;
};

}  // namespace tgblas
