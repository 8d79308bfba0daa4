// mma.sync: the last lane of the warp to arrive multiplies for all.
#pragma once

#include "memory.hpp"

namespace tgblas::isa {

namespace sim {

// mma.cpp instantiates the forms that exist, so any other fails to link.
template <int m, int k, class Input, class Sum>
void multiply_fragments(void* d, const void* a, const void* b);

template <class Sum>
void multiply_quad_pairs(Major major_a, Major major_b, void* d, const void* a, const void* b);

}  // namespace sim

template <int m, int k, class Input, class Sum>
TG_DEVICE void mma(SumRegisters<Sum, m / 4>& d, const OperandRegisters<Input, m, k>& a,
                   const OperandRegisters<Input, 8, k>& b) {
  sim::multiply_fragments<m, k, Input, Sum>(&d, &a, &b);
}

template <Major major_a, Major major_b, class Sum>
TG_DEVICE void mma_quad_pairs(SumRegisters<Sum, 8>& d, const Registers<2>& a, const Registers<2>& b) {
  sim::multiply_quad_pairs<Sum>(major_a, major_b, &d, &a, &b);
}

}  // namespace tgblas::isa
