// A Problem, as a kernel of the tiny family receives it.
#pragma once

#include "epilogue/scale.hpp"
#include "iterator/batch_iterator.hpp"
#include "kernels/tiny/portion.hpp"

namespace tgblas {

struct TinyOperand {
  StagedBatch batch;
  int row_bytes = 0;  // in the image
  int k_bytes = 0;
  bool crosswise = false;
  bool conjugate = false;
};

struct TinyArguments {
  TinyOperand a;
  TinyOperand b;
  StagedBatch c;
  int output_bytes = 0;
  ScaleArguments scale;
  Shape size;
  int batch = 0;
  Portion portion;
  RowColumn piece_step;  // from one piece's origin to the next
  RowColumn tiles;       // of a portion's entry
  SmallDivisor tiles_per_column;
  SmallDivisor tiles_per_entry;
};

}  // namespace tgblas
