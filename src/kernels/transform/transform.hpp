// C = alpha A + beta B, between any types and orders: the work of cublasLtMatrixTransform.
#pragma once

#include "isa/driver.hpp"
#include "iterator/ordered_matrix.hpp"

namespace tgblas {

// A term with no matrix, or whose scalar is zero, is left out. The types are all real, or all complex.
struct Transform {
  struct Term {
    OrderedMatrix matrix{};
    Complex<double> host_scalar{};
    const void* device_scalar = nullptr;  // takes its place
  };

  Term a{};
  Term b{};
  DataType scalar_type{};
  OrderedMatrix c{};   // not transposed. It may be A or B, if it lies in the same way
  RowColumn extent{};  // not empty
  int batch = 1;
};

MaybeError launch_transform(const Transform& transform, isa::Stream stream);

}  // namespace tgblas
