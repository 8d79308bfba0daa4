// The host's side of every kernel of the tiny family.
#pragma once

#include <algorithm>
#include <bit>

#include "core/alignment.hpp"
#include "kernels/tiny/arguments.hpp"
#include "kernels/tiny/portion.hpp"

namespace tgblas {

inline int run_bytes(const BatchSpacing& global, const BatchImage& image, int entries) {
  return global.line_bytes + (image.run != Run::line ? (global.lines - 1) * image.pitch_bytes : 0) +
         (image.run == Run::batch ? (entries - 1) * image.entry_bytes : 0);
}

// Finding a chunk costs far more than moving it. But if the block's threads can cover whole runs or
// entries that repeat evenly, alignment and all, then each finds only its first.
inline void plan_steps(StagedBatch& batch, int entries) {
  constexpr int block_room = tiny_threads * image_chunk_bytes;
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
                                int entries, std::int64_t piece_bytes, int& used_bytes) {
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
      .entries_at_once = static_cast<unsigned>(std::max(1, tiny_threads * image_chunk_bytes / (runs * room))),
      .image_offset = image_offset,
      .pointers_offset = pointers_offset,
      .scattered = global.scattered};
  plan_steps(batch, entries);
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
          .room = static_cast<unsigned>(runs * batch.run_room.value()),
          .ragged_runs = whole_chunks ? 0 : runs};
}

// None unless the blocks' shares are one stream: of entries, of pointers to them, or of pieces.
inline LookAhead look_ahead(const StagedBatch& batch, const BatchSpacing& global, const Portion& portion,
                            int blocks, int distance) {
  const int bytes = global.scattered ? bytes_of<void*> : global.lines * global.line_bytes;
  const bool is_stream =
      global.scattered ? portion.pieces == 1
                       : global.pitch_bytes == global.line_bytes &&
                             (portion.pieces == 1 ? global.entry_bytes == bytes
                                                  : portion.pieces == blocks && batch.piece_bytes == bytes);
  const int block_bytes = bytes * portion.entries;
  if (!is_stream || distance == 0 || distance >= blocks - 1 || block_bytes < image_chunk_bytes) return {};
  return {batch.data + std::int64_t{distance} * block_bytes, block_bytes, blocks - 1 - distance};
}

// The schedule's `band` is the shared memory, in bytes, for portion_of().
inline MaybeError launch_tiny(const KernelRow& row, const Problem& problem, const Schedule& schedule,
                              isa::Stream stream) {
  const GemmConfig& config = row.config;
  const Portion portion = portion_of(config, problem, schedule.band);
  const PortionImages images = portion_images(config, problem, portion.extent);
  const RowColumn step{portion.extent.row < problem.m ? portion.extent.row : 0,
                       portion.extent.column < problem.n ? portion.extent.column : 0};

  const auto blocks = static_cast<int>(block_count(portion, problem));
  int shared_bytes = 0;
  const auto staged = [&](std::size_t index, const void* data, std::int64_t piece_bytes) {
    return staged_batch(data, images.global[index], images.shared[index], portion.entries, piece_bytes,
                        shared_bytes);
  };
  const auto operand = [&](std::size_t index, const Operand& matrix, int rows_per_piece) {
    const int bytes = size_of(problem.input);
    const int pitch = images.shared[index].pitch_bytes;
    const bool crosswise = matrix.major == Major::crosswise;
    const StagedBatch batch =
        staged(index, matrix.data, rows_per_piece * (crosswise ? matrix.ld : 1) * bytes);
    return TinyOperand{.batch = batch,
                       .ahead = look_ahead(batch, images.global[index], portion, blocks, schedule.stages),
                       .row_bytes = crosswise ? pitch : bytes,
                       .k_bytes = crosswise ? bytes : pitch,
                       .crosswise = crosswise,
                       .conjugate = matrix.conjugate};
  };

  TinyArguments arguments{
      .a = operand(0, problem.a, step.row),
      .b = operand(1, problem.b, step.column),
      .c = staged(2, problem.c, (step.row + step.column * problem.ldc) * size_of(problem.output)),
      .output_bytes = size_of(problem.output),
      .scale = scale_arguments(problem),
      .k = static_cast<int>(problem.k),
      .pieces = portion.pieces,
      .last_number = (portion.pieces > 1 ? portion.pieces : blocks) - 1,
      .usual = {},
      .last = {}};
  const auto part = [&](int entries, RowColumn extent) {
    const std::array global = spacings_of(problem, extent);
    const int tiles = tiles_in(config, extent);
    const unsigned paired = ceil_div(extent.column, config.tile.n) % 2 == 0 ? 1 : 0;
    return TinyPart{entries,
                    extent,
                    SmallDivisor(tiles),
                    SmallDivisor(ceil_div(extent.row, config.tile.m) << paired),
                    paired,
                    entries_at_once(config, extent),
                    batch_part(arguments.a.batch, global[0], entries, portion.entries),
                    batch_part(arguments.b.batch, global[1], entries, portion.entries),
                    batch_part(arguments.c, global[2], entries, portion.entries)};
  };
  const int earlier_pieces = portion.pieces - 1;
  arguments.usual = part(portion.entries, portion.extent);
  arguments.last = part(static_cast<int>(problem.batch - 1) % portion.entries + 1,
                        {static_cast<int>(problem.m) - earlier_pieces * step.row,
                         static_cast<int>(problem.n) - earlier_pieces * step.column});
  return isa::launch(row.entry(),
                     {.blocks = blocks,
                      .threads = row.threads,
                      .shared_bytes = shared_bytes,
                      .dependent = config.arch >= 90 && !schedule.shares_chip},
                     &arguments, stream);
}

}  // namespace tgblas
