// What one block of the tiny family takes: several whole entries, or a piece of one that is long.
#pragma once

#include <algorithm>
#include <array>

#include "kernels/row.hpp"
#include "layout/batch_image.hpp"

namespace tgblas {

inline constexpr int tiny_threads = 128;
inline constexpr int tiny_shared_bytes = 64 * 1024;  // at most. A launch asks for what it needs

// A thread, or with tensor cores a warp, computes one `config.tile` of C at a time.
constexpr int tiny_workers(const GemmConfig& config) {
  return uses_tensor_cores(config) ? tiny_threads / warp_size : tiny_threads;
}

constexpr int tiles_in(const GemmConfig& config, RowColumn extent) {
  return ceil_div(extent.row, config.tile.m) * ceil_div(extent.column, config.tile.n);
}

constexpr int entries_at_once(const GemmConfig& config, RowColumn extent) {
  return std::max(1, tiny_workers(config) / tiles_in(config, extent));
}

struct Portion {
  int entries = 1;
  RowColumn extent;  // of C: all of it, or one piece of its longer side
  int pieces = 1;
};

// A portion's three matrices.
struct PortionImages {
  std::array<BatchSpacing, 3> global;
  std::array<BatchImage, 3> shared;
};

// Pieces of this many rows or columns all have the alignment of the first.
inline constexpr int piece_step = 16;
inline constexpr int largest_whole_entry_bytes = 32 * 1024;

inline int bytes_per_entry(const PortionImages& images) {
  int bytes = 0;
  for (std::size_t i = 0; i < images.shared.size(); ++i) {
    bytes += images.shared[i].entry_bytes + (images.global[i].scattered ? bytes_of<void*> : 0);
  }
  return bytes;
}

// Of one entry, even if all share it.
inline int span_bytes(const PortionImages& images) {
  return images.shared[0].span_bytes + images.shared[1].span_bytes + images.shared[2].span_bytes;
}

// The most units, up to `count`, whose tiles leave few workers idle in the last round.
inline int filling_rounds(const GemmConfig& config, int count, RowColumn unit) {
  const int tiles = tiles_in(config, unit);
  const int rounds = count * tiles / tiny_workers(config);
  return std::max(1, rounds == 0 ? count : rounds * tiny_workers(config) / tiles);
}

// Of A, B and C, for an `extent` of C.
inline std::array<BatchSpacing, 3> spacings_of(const Problem& problem, RowColumn extent) {
  const auto spacing = [&](PitchLinear size, std::int64_t ld, const Entries& entries, DataType type,
                           bool read_only) {
    const int bytes = size_of(type);
    const std::int64_t stride = problem.batch > 1 ? entries.stride : 0;
    return BatchSpacing{.line_bytes = size.contiguous * bytes,
                        .lines = size.strided,
                        .pitch_bytes = (size.strided > 1 ? ld : size.contiguous) * bytes,
                        .entry_bytes = (problem.pointer_arrays ? entries.offset : stride) * bytes,
                        .scattered = problem.pointer_arrays,
                        .read_only = read_only};
  };
  // With k = 0 nothing is loaded, but an image is never empty.
  const int k = std::max(1, static_cast<int>(problem.k));
  const auto operand = [&](const Operand& matrix, int rows) {
    return spacing(pitch_linear(matrix.major, rows, k), matrix.ld, matrix.entries, problem.input, true);
  };
  return {operand(problem.a, extent.row), operand(problem.b, extent.column),
          spacing({extent.row, extent.column}, problem.ldc, problem.c_entries, problem.output, false)};
}

inline PortionImages portion_images(const GemmConfig& config, const Problem& problem, RowColumn extent) {
  const auto [a, b, c] = spacings_of(problem, extent);
  // At one k, multiply-adds read a single line of a congruous operand.
  const auto skews = [&](const Operand& matrix) {
    return uses_tensor_cores(config) || matrix.major == Major::crosswise;
  };
  return {{a, b, c},
          {batch_image(a, skews(problem.a)), batch_image(b, skews(problem.b)), batch_image(c, true)}};
}

// Takes about `bytes` of shared memory, or what the smallest portion needs.
inline Portion portion_of(const GemmConfig& config, const Problem& problem, int bytes) {
  const RowColumn whole{static_cast<int>(problem.m), static_cast<int>(problem.n)};
  const int length = std::max(whole.row, whole.column);
  if (length <= largest_whole_entry_bytes / 8) {
    const PortionImages images = portion_images(config, problem, whole);
    if (span_bytes(images) <= std::min(2 * bytes, largest_whole_entry_bytes)) {
      const int more = std::max(0, bytes - span_bytes(images)) / bytes_per_entry(images);
      const int round = entries_at_once(config, whole);
      const int entries = more < round ? 1 + more : (1 + more) / round * round;
      return {.entries = std::min(entries, static_cast<int>(problem.batch)), .extent = whole};
    }
  }
  const auto piece = [&](int steps) {
    const int side = std::min(steps * piece_step, length);
    return whole.row > whole.column ? RowColumn{side, whole.column} : RowColumn{whole.row, side};
  };
  const PortionImages step = portion_images(config, problem, piece(1));
  const auto step_bytes = [&](std::size_t i, bool cuts_lines) {
    return cuts_lines ? step.global[i].line_bytes * step.global[i].lines
                      : piece_step * step.shared[i].pitch_bytes;
  };
  const bool cuts_a = whole.row > whole.column;
  const int bytes_per_step =
      step_bytes(cuts_a ? 0 : 1, (cuts_a ? problem.a : problem.b).major == Major::congruous) +
      step_bytes(2, cuts_a);
  const int spare_bytes = std::max(0, bytes - step.shared[cuts_a ? 1 : 0].span_bytes);
  const RowColumn extent = piece(filling_rounds(config, spare_bytes / bytes_per_step, piece(1)));
  return {.extent = extent, .pieces = ceil_div(length, cuts_a ? extent.row : extent.column)};
}

constexpr std::int64_t block_count(const Portion& portion, const Problem& problem) {
  return ceil_div<std::int64_t>(problem.batch, portion.entries) * portion.pieces;
}

}  // namespace tgblas
