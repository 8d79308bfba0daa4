// A Problem, as a kernel of the tiny family receives it.
#pragma once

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
  SmallDivisor tiles_per_column;
  int entries_at_once = 1;  // that the workers cover with a tile each, or 1
  BatchPart a;
  BatchPart b;
  BatchPart c;
};

struct TinyArguments {
  TinyOperand a;
  TinyOperand b;
  StagedBatch c;
  int output_bytes = 0;
  ScaleArguments scale;
  int k = 0;
  int pieces = 1;
  int last_part = 0;              // the number of the last piece, or else of the last block
  std::array<TinyPart, 2> parts;  // the usual one, and the last
};

}  // namespace tgblas
