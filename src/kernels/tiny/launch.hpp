// The host's side of every kernel of the tiny family.
#pragma once

#include "kernels/tiny/arguments.hpp"
#include "kernels/tiny/portion.hpp"

namespace tgblas {

// None unless the blocks' shares are one stream: of entries, of pointers to them, or of pieces.
inline LookAhead look_ahead(const StagedBatch& batch, const BatchSpacing& global, const Portion& portion,
                            int blocks) {
  const int bytes = global.scattered ? bytes_of<void*> : global.lines * global.line_bytes;
  const bool is_stream =
      global.scattered ? portion.pieces == 1
                       : global.pitch_bytes == global.line_bytes &&
                             (portion.pieces == 1 ? global.entry_bytes == bytes
                                                  : portion.pieces == blocks && batch.piece_bytes == bytes);
  return is_stream ? look_ahead(batch.data, bytes * portion.entries, blocks - 1) : LookAhead{};
}

struct TinyLaunch {
  isa::LaunchShape shape;
  TinyArguments arguments;
};

inline TinyLaunch tiny_launch(const GemmConfig& config, const Problem& problem, const Schedule& schedule) {
  const Portion portion = portion_of(config, problem, schedule.portion_bytes);
  const PortionImages images = portion_images(config, problem, portion.extent);
  const RowColumn step{portion.extent.row < problem.m ? portion.extent.row : 0,
                       portion.extent.column < problem.n ? portion.extent.column : 0};

  const auto blocks = static_cast<int>(block_count(portion, problem));
  int shared_bytes = 0;
  const auto staged = [&](std::size_t index, const void* data, std::int64_t piece_bytes) {
    return staged_batch(data, images.global[index], images.shared[index], portion.entries, piece_bytes,
                        tiny_threads, shared_bytes);
  };
  const auto operand = [&](std::size_t index, const Operand& matrix, int rows_per_piece) {
    const int bytes = size_of(problem.input);
    const int pitch = images.shared[index].pitch_bytes;
    const bool crosswise = matrix.major == Major::crosswise;
    const StagedBatch batch =
        staged(index, matrix.data, rows_per_piece * (crosswise ? matrix.ld : 1) * bytes);
    return TinyOperand{.batch = batch,
                       .ahead = look_ahead(batch, images.global[index], portion, blocks),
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
      .blocks_ahead = static_cast<unsigned>(schedule.blocks_ahead),
      .usual = {},
      .last = {}};
  if (surely_reads_operands(arguments.scale)) arguments.early_blocks = arguments.blocks_ahead;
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
  return {{.blocks = blocks,
           .threads = tiny_threads,
           .shared_bytes = shared_bytes,
           .dependent = config.arch >= 90 && !schedule.shares_chip},
          arguments};
}

inline MaybeError launch_tiny(const KernelRow& row, const Problem& problem, const Schedule& schedule,
                              isa::Stream stream) {
  const TinyLaunch launch = tiny_launch(row.config, problem, schedule);
  return isa::launch(row.entry(), launch.shape, &launch.arguments, stream);
}

}  // namespace tgblas
