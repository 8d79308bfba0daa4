// A warp moves four 8 x 8 matrices of 16-bit elements between shared memory and registers.
#pragma once

#include "kernel.hpp"

namespace tgblas::isa {

namespace sim {

Registers<4> load_matrices(SharedAddress line, bool transpose);

}  // namespace sim

template <bool transpose>
TG_DEVICE Registers<4> ldmatrix(SharedAddress line) {
  return sim::load_matrices(line, transpose);
}

void stmatrix(SharedAddress line, const Registers<4>& r);
void stmatrix_transposed(SharedAddress line, const Registers<4>& r);

}  // namespace tgblas::isa
