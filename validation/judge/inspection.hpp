// All that is needed to judge the result of one GEMM.
#pragma once

#include <cstdint>

#include "judge/matrix.hpp"

namespace tgblas::validation {

// An element may differ from the reference by
//   output * |reference| + products * |alpha| |A||B| + addend * |beta| |C| + underflow.
struct Tolerance {
  double output = 0;
  double products = 0;
  double addend = 0;
  double underflow = 0;
  bool exact = false;  // no sum rounds on this data, so only the correctly rounded result is right
};

struct Complex {
  double real = 0;
  double imaginary = 0;

  PORTABLE bool is_zero() const { return real == 0 && imaginary == 0; }
};

struct Inspection {
  Matrix a;
  Matrix b;
  bool a_transposed = false;
  bool b_transposed = false;
  bool a_conjugated = false;
  bool b_conjugated = false;
  std::int64_t k = 0;
  Complex alpha{1};
  Complex beta{};
  bool tf32 = false;  // the inputs may be rounded to TF32

  Contents c;                   // tgblas's buffer, and what it held before the call
  const void* other = nullptr;  // a second result in a buffer of the same layout, if there is one

  Tolerance tolerance;
  std::int64_t sample_one_in = 1;  // how many outputs there are for each that gets a reference
};

}  // namespace tgblas::validation
