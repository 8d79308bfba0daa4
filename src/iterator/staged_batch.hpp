// What the host works out for a BatchIterator, so that a block need not.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>

#include "core/alignment.hpp"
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

  // The chunks of all runs are numbered in bytes, with room in each run for the most that it can have.
  SmallDivisor run_room;
  SmallDivisor entry_room;
  unsigned entries_at_once = 1;  // that the threads cover with a chunk each, or 1

  // If not 0, threads find the chunks in this much room, and each goes on from its own by these steps.
  unsigned step_room = 0;

  int shared_step = 0;
  std::int64_t global_step = 0;

  int image_offset = 0;  // in shared memory
  int pointers_offset = 0;
  bool scattered = false;
  bool is_common = false;  // to all blocks, which would queue at the few banks of L2 that hold it
};

// What one block takes of it.
struct BatchPart {
  unsigned entries = 0;  // 1 if they are all one matrix, or all one run
  int run_bytes = 0;
  int span_bytes = 0;   // in the image, from the first run's start to the last one's end
  unsigned room = 0;    // of all runs
  int ragged_runs = 0;  // 0 if all runs are known to be whole chunks, or else all
};

inline int run_bytes(const BatchSpacing& global, const BatchImage& image, int entries) {
  return global.line_bytes + (image.run != Run::line ? (global.lines - 1) * image.pitch_bytes : 0) +
         (image.run == Run::batch ? (entries - 1) * image.entry_bytes : 0);
}

// Finding a chunk costs far more than moving it. But if the block's threads can cover whole runs or
// entries that repeat evenly, alignment and all, then each finds only its first.
inline void plan_steps(StagedBatch& batch, int entries, int threads) {
  const int block_room = threads * image_chunk_bytes;
  const BatchImage& image = batch.image;
  const auto step_by = [&](int room, std::int64_t global_bytes, int shared_bytes) {
    int count = block_room / room;
    if (shared_bytes % image_chunk_bytes != 0)
      count &= -image_chunk_bytes >> std::countr_zero(static_cast<unsigned>(shared_bytes));
    if (2 * count * room < block_room) return false;
    batch.step_room = count * room;
    batch.shared_step = count * shared_bytes;
    batch.global_step = count * global_bytes;
    return true;
  };
  if (batch.scattered) return;
  const bool is_single = entries == 1 || image.entry_bytes == 0;
  const int lines = batch.runs_per_entry.value();
  if (image.run == Run::batch || (is_single && image.run == Run::entry)) {
    step_by(image_chunk_bytes, image_chunk_bytes, image_chunk_bytes);
  } else if (is_single || !step_by(batch.entry_room.value(), batch.entry_bytes, image.entry_bytes)) {
    const bool lines_go_on =
        batch.entry_bytes == lines * batch.pitch_bytes && image.entry_bytes == lines * image.pitch_bytes;
    if (image.run == Run::line && (is_single || lines_go_on))
      step_by(batch.run_room.value(), batch.pitch_bytes, image.pitch_bytes);
  }
}

// Gives the batch the shared memory from `used_bytes` on.
inline StagedBatch staged_batch(const void* data, const BatchSpacing& global, const BatchImage& image,
                                int entries, std::int64_t piece_bytes, int threads, int& used_bytes) {
  const int runs = image.run == Run::line ? global.lines : 1;
  const int room = std::max(image_chunk_bytes, run_bytes(global, image, entries) & -image_chunk_bytes);
  const int image_offset = used_bytes;
  const int pointers_offset = image_offset + image.bytes(entries);
  used_bytes = pointers_offset + (global.scattered ? congruent_distance(entries * bytes_of<void*>, 0) : 0);
  // The iterator that loads is also the one that stores, so its pointer is not const.
  StagedBatch batch{
      .data = static_cast<std::byte*>(const_cast<void*>(data)),
      .pitch_bytes = global.pitch_bytes,
      .entry_bytes = global.entry_bytes,
      .piece_bytes = piece_bytes,
      .image = image,
      .runs_per_entry = SmallDivisor(runs),
      .run_room = SmallDivisor(room),
      .entry_room = SmallDivisor(runs * room),
      .entries_at_once = static_cast<unsigned>(std::max(1, threads * image_chunk_bytes / (runs * room))),
      .image_offset = image_offset,
      .pointers_offset = pointers_offset,
      .scattered = global.scattered,
      .is_common = !global.scattered && global.entry_bytes == 0 && piece_bytes == 0};
  plan_steps(batch, entries, threads);
  return batch;
}

// `entries` matrices of the size in `global`, where each block before has `usual_entries`.
inline BatchPart batch_part(const StagedBatch& batch, const BatchSpacing& global, int entries,
                            int usual_entries) {
  const BatchImage& image = batch.image;
  const int bytes = run_bytes(global, image, entries);
  const int distinct = image.run == Run::batch || image.entry_bytes == 0 ? 1 : entries;
  const int runs = distinct * (image.run == Run::line ? global.lines : 1);
  const std::int64_t steps = bytes | batch.piece_bytes | (image.run == Run::line ? global.pitch_bytes : 0) |
                             global.entry_bytes * (image.run == Run::batch ? usual_entries : 1);
  const bool whole_chunks = !global.scattered && lines_aligned(batch.data, steps, image_chunk_bytes);
  return {.entries = static_cast<unsigned>(distinct),
          .run_bytes = bytes,
          .span_bytes =
              (entries - 1) * image.entry_bytes + (global.lines - 1) * image.pitch_bytes + global.line_bytes,
          .room = static_cast<unsigned>(bytes < image_chunk_bytes ? 0 : runs * batch.run_room.value()),
          .ragged_runs = whole_chunks ? 0 : runs};
}

}  // namespace tgblas
