#pragma once

#include "isa.hpp"

namespace tgblas {

// The threads that hold one tile's sums, and what they have to themselves.
struct EpilogueTeam {
  int thread = 0;
  int barrier = 0;
  isa::SharedAddress staging = 0;
};

}  // namespace tgblas
