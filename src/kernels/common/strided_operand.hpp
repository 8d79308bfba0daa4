#pragma once

#include "iterator/strided_matrix.hpp"
#include "kernels/common/layers.hpp"

namespace tgblas {

// One entry's A and B. Unless they are to be read, their pointer arrays may not exist.
template <GemmConfig config>
TG_DEVICE std::array<StridedMatrix, 2> strided_operands(const PlainArguments& gemm, int layer,
                                                        bool are_read) {
  std::array operands{StridedMatrix::of(gemm.a, config.a), StridedMatrix::of(gemm.b, config.b)};
  if (are_read) {
    operands[0].data = data_of(gemm.a.data, gemm.layers.a_bytes, gemm.layers, layer);
    operands[1].data = data_of(gemm.b.data, gemm.layers.b_bytes, gemm.layers, layer);
  }
  return operands;
}

}  // namespace tgblas
