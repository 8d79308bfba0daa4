// How some small matrices of a batch lie in shared memory.
//
// The image is global memory with its gaps closed, as far as that leaves every address the same
// modulo 16. Whatever the sizes and the alignment, nearly all of it then moves in 16-byte chunks.
#pragma once

#include <cstdint>

#include "core/shape.hpp"

namespace tgblas {

inline constexpr int image_chunk_bytes = 16;

// A warp gathers from an image for mma.sync in groups of so many rows, each of which has so many lanes.
inline constexpr int gathered_rows = 8;
inline constexpr int lanes_per_row = 4;

// The matrices in global memory.
struct BatchSpacing {
  int line_bytes = 0;
  int lines = 0;
  std::int64_t pitch_bytes = 0;
  std::int64_t entry_bytes = 0;
  bool scattered = false;  // by a pointer array, so that each entry has an alignment of its own
  bool read_only = false;
};

// A run is contiguous both in global memory and in the image.
enum class Run : std::uint8_t { line, entry, batch };

struct BatchImage {
  Run run = Run::line;
  int pitch_bytes = 0;
  int entry_bytes = 0;  // 0 where all entries are one matrix
  int span_bytes = 0;   // from an entry's first byte to its last

  // With room to start at any address modulo 16.
  [[nodiscard]] constexpr int bytes(int entries) const {
    return ((entries - 1) * entry_bytes + span_bytes + 2 * image_chunk_bytes - 2) & -image_chunk_bytes;
  }
};

// For a matrix without gaps, with room to start at any address modulo 16.
constexpr int packed_slot_bytes(int bytes) {
  return (bytes + 2 * image_chunk_bytes - 2) & -image_chunk_bytes;
}

// A warp moves them with a lane each, and two more lanes look at the entries on either side.
inline constexpr int most_packed_entries = warp_size - 2;

// The least distance of `bytes` or more that equals `global_bytes` modulo 16.
constexpr int congruent_distance(int bytes, std::int64_t global_bytes) {
  return bytes + static_cast<int>((global_bytes - bytes) & (image_chunk_bytes - 1));
}

// Things that lie a multiple of 32 bytes apart meet in few banks. An odd number of chunks uses all.
constexpr int skewed_distance(int bytes) {
  return bytes % (2 * image_chunk_bytes) == 0 ? bytes + image_chunk_bytes : bytes;
}

// `skew_lines` is for matrices of which a warp reads or writes many lines at once.
constexpr BatchImage batch_image(const BatchSpacing& global, bool skew_lines) {
  // A short gap shares its sectors with the lines, so reading it is free, and spares a run's two ends.
  const std::int64_t gap = global.pitch_bytes - global.line_bytes;
  const bool joins_lines = gap == 0 || (global.read_only && gap > 0 && gap < image_chunk_bytes);
  int pitch = joins_lines ? static_cast<int>(global.pitch_bytes)
                          : congruent_distance(global.line_bytes, global.pitch_bytes);
  // Lines of 32 bytes would grow by half, which costs more than their two-way conflicts.
  if (skew_lines && global.lines > 1 && pitch > 32) pitch = skewed_distance(pitch);
  const int span = (global.lines - 1) * pitch + global.line_bytes;
  const Run run = joins_lines && pitch == global.pitch_bytes ? Run::entry : Run::line;

  if (global.scattered) {
    return {run, pitch, skewed_distance(congruent_distance(span + image_chunk_bytes - 1, 0)), span};
  }
  if (global.entry_bytes == 0 && global.read_only) return {run, pitch, 0, span};

  const bool is_even = global.entry_bytes == global.lines * global.pitch_bytes;
  int entry = is_even ? global.lines * pitch : congruent_distance(span, global.entry_bytes);
  // A warp works on several entries at once only if they are small.
  if (entry <= 2048) entry = skewed_distance(entry);
  return {run == Run::entry && is_even && entry == global.entry_bytes ? Run::batch : run, pitch, entry, span};
}

}  // namespace tgblas
