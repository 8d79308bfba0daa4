// How far two results of one GEMM are apart, and whether rounding can explain it.
#pragma once

#include <complex>
#include <cstdint>

#include "core/problem.hpp"
#include "isa/driver.hpp"

namespace tgblas::shim {

struct Element {
  std::int64_t entry = 0;
  std::int64_t row = 0;
  std::int64_t column = 0;
  std::complex<double> ours;
  std::complex<double> theirs;
};

struct Difference {
  double relative = 0;  // to the size of the element's sum, which cancellation does not shrink
  bool is_mismatch = false;
  Element at;
};

// Between the problem's C and `theirs`, which has its layout. Waits for the stream. Throws CannotVerify.
Difference worst_difference(const Problem& problem, const void* theirs, isa::Stream stream);

}  // namespace tgblas::shim
