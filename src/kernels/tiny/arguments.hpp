// A Problem, as a kernel of the tiny family receives it.
#pragma once

#include <bit>

#include "epilogue/scale.hpp"
#include "iterator/batch_iterator.hpp"
#include "iterator/look_ahead.hpp"

namespace tgblas {

struct TinyOperand {
  StagedBatch batch;
  LookAhead ahead;
  int row_bytes = 0;  // in the image
  int k_bytes = 0;
  bool crosswise = false;
  bool conjugate = false;
};

// What one block takes.
struct TinyPart {
  int entries = 0;
  RowColumn extent;
  SmallDivisor tiles;  // of an entry
  SmallDivisor tiles_per_band;
  unsigned paired = 0;      // 1 if a band is two columns of tiles, and 0 if it is one
  int entries_at_once = 1;  // that the workers cover with a tile each, or 1
  BatchPart a;
  BatchPart b;
  BatchPart c;
};

// Word by word. Indexing the kernel's arguments would be shorter, but ptxas 13.0 miscompiles loops that do.
TG_DEVICE TinyPart choose_part(bool is_last, const TinyPart& usual, const TinyPart& last) {
  using Words = std::array<std::uint32_t, sizeof(TinyPart) / 4>;
  auto words = std::bit_cast<Words>(usual);
  const auto others = std::bit_cast<Words>(last);
  const std::uint32_t mask = isa::pinned(is_last ? -1 : 0);
  TG_UNROLL
  for (std::size_t i = 0; i < words.size(); ++i) words[i] = (words[i] & ~mask) | (others[i] & mask);
  return std::bit_cast<TinyPart>(words);
}

// Otherwise A and B may not exist.
inline bool surely_reads_operands(const ScaleArguments& scale) { return scale.alpha != Complex<double>{}; }

struct TinyArguments {
  TinyOperand a;
  TinyOperand b;
  StagedBatch c;
  int output_bytes = 0;
  ScaleArguments scale;
  int k = 0;
  int pieces = 1;
  int last_number = 0;        // the number of the last piece, or else of the last block
  unsigned blocks_ahead = 0;  // whose operands a block asks L2 for
  unsigned early_blocks = 0;  // that ask for their own while the kernel before this one ends
  TinyPart usual;
  TinyPart last;
};

}  // namespace tgblas
