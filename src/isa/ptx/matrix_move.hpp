// A warp moves four 8 x 8 matrices of 16-bit elements between shared memory and registers.
// Lane 8 i + r names line r of matrix i, 16 bytes, and register i holds the lane's part of matrix i.
#pragma once

#include "kernel.hpp"

namespace tgblas::isa {

// sm_75.
template <bool transpose>
TG_DEVICE Registers<4> ldmatrix(SharedAddress line) {
  Registers<4> r;
  if constexpr (transpose) {
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0, %1, %2, %3}, [%4];"
                 : "=r"(r[0]), "=r"(r[1]), "=r"(r[2]), "=r"(r[3])
                 : "r"(line)
                 : "memory");
  } else {
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
                 : "=r"(r[0]), "=r"(r[1]), "=r"(r[2]), "=r"(r[3])
                 : "r"(line)
                 : "memory");
  }
  return r;
}

// The inverses of ldmatrix<false> and ldmatrix<true>. sm_90.
TG_DEVICE void stmatrix(SharedAddress line, const Registers<4>& r) {
  asm volatile("stmatrix.sync.aligned.m8n8.x4.shared.b16 [%0], {%1, %2, %3, %4};" ::"r"(line), "r"(r[0]),
               "r"(r[1]), "r"(r[2]), "r"(r[3])
               : "memory");
}

TG_DEVICE void stmatrix_transposed(SharedAddress line, const Registers<4>& r) {
  asm volatile("stmatrix.sync.aligned.m8n8.x4.trans.shared.b16 [%0], {%1, %2, %3, %4};" ::"r"(line),
               "r"(r[0]), "r"(r[1]), "r"(r[2]), "r"(r[3])
               : "memory");
}

}  // namespace tgblas::isa
