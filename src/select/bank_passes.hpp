// How often a gathering warp of the tiny family goes over shared memory for one tile.
#pragma once

#include "kernels/row.hpp"

namespace tgblas {

struct Passes {
  double least = 0;
  double conflicts = 0;  // more
};

struct TilePasses {
  Passes loads;
  Passes stores;
};

// For an access that takes `run_bytes` from each of several lines: the most that meet in one bank.
int lines_in_a_bank(int lines, int pitch_bytes, int run_bytes);

// For lines without gaps, which a row that is not packed may pad apart.
TilePasses passes_of_tile(const GemmConfig& config, const Problem& problem);

}  // namespace tgblas
