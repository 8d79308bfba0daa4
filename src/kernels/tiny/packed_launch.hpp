// The host's side of the packed kernels.
#pragma once

#include "kernels/tiny/arguments.hpp"
#include "kernels/tiny/packed_stages.hpp"

namespace tgblas {

// Of A, B and C.
inline std::array<PackedBatch, 3> packed_batches(const Problem& problem) {
  const std::array spacings = spacings_of(problem, extent_of(problem));
  // The warp that loads is also the one that stores, so its pointers are not const.
  const auto batch = [&](std::size_t index, const void* data) {
    return PackedBatch{static_cast<std::byte*>(const_cast<void*>(data)), spacings[index].entry_bytes,
                       spacings[index].lines * spacings[index].line_bytes};
  };
  return {batch(0, problem.a.data), batch(1, problem.b.data), batch(2, problem.c)};
}

inline PackedArguments packed_arguments(const GemmConfig& config, const Problem& problem,
                                        const Schedule& schedule) {
  const RowColumn extent = extent_of(problem);
  const int entries = packed_entries(config, problem, schedule.portion_bytes);
  auto [a, b, c] = packed_batches(problem);
  a.offset = packed_header_bytes(entries);
  b.offset = a.offset + entries * packed_slot_bytes(a.entry_bytes);
  c.offset = b.offset + entries * packed_slot_bytes(b.entry_bytes);

  const ScaleArguments scale = scale_arguments(problem);
  const auto ahead = [&](const PackedBatch& batch, bool is_read) {
    const bool is_stream = problem.pointer_arrays || batch.step_bytes == batch.entry_bytes;
    if (!is_read || !is_stream) return LookAhead{};
    return look_ahead(batch.data, entries * (problem.pointer_arrays ? bytes_of<void*> : batch.entry_bytes),
                      static_cast<int>(problem.batch / entries));
  };
  const auto shape = [&](const Operand& matrix, int rows) {
    const int bytes = size_of(problem.input);
    const int k = static_cast<int>(problem.k);
    const bool crosswise = matrix.major == Major::crosswise;
    return ImageOperand{crosswise ? k * bytes : bytes,
                        crosswise ? bytes : rows * bytes,
                        rows,
                        k,
                        crosswise,
                        matrix.conjugate};
  };
  return {.a = a,
          .b = b,
          .c = c,
          .a_ahead = ahead(a, surely_reads_operands(scale)),
          .b_ahead = ahead(b, surely_reads_operands(scale)),
          .c_ahead = ahead(c, problem.pointer_arrays),
          .a_shape = shape(problem.a, extent.row),
          .b_shape = shape(problem.b, extent.column),
          .scale = scale,
          .output_bytes = size_of(problem.output),
          .batch = static_cast<int>(problem.batch),
          .entries = entries,
          .stages = schedule.stages,
          .stage_bytes = schedule.portion_bytes,
          .tiles = SmallDivisor(tiles_in(config, extent)),
          .tiles_down = SmallDivisor(ceil_div(extent.row, config.tile.m)),
          .entries_at_once = entries_at_once(config, extent),
          .scattered = problem.pointer_arrays};
}

inline MaybeError launch_packed(const KernelRow& row, const Problem& problem, const Schedule& schedule,
                                isa::Stream stream) {
  const PackedArguments arguments = packed_arguments(row.config, problem, schedule);
  const isa::LaunchShape shape{.blocks = schedule.blocks,
                               .threads = packed_threads,
                               .shared_bytes = schedule.stages * schedule.portion_bytes,
                               .dependent = !schedule.shares_chip};
  return isa::launch(row.entry(), shape, &arguments, stream);
}

}  // namespace tgblas
