// All that is needed to judge the result of one GEMM.
#pragma once

#include <cstdint>

#include "judge/activation.hpp"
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
  double tanh = 0;     // the error of GELU's tanh
  double terms = 0;    // for row sums: the roundoff of the terms, which may be summed before they round
};

struct Complex {
  double real = 0;
  double imaginary = 0;

  PORTABLE bool is_zero() const { return real == 0 && imaginary == 0; }
};

// What cuBLASLt adds to a GEMM. A matrix that the call lacks has no buffer.
struct Fused {
  Contents source{};  // what beta scales, in place of the output's old contents
  Matrix alphas{};
  Matrix bias{};
  Matrix saved{};  // for a backward activation: GELU's input, or bytes of ReLU's bits
  Activation activation = Activation::none;
};

// What the judged buffer holds.
enum class Subject : std::uint8_t {
  product,    // activation(alpha A B + beta C + bias)
  transform,  // the same without B
  mask,       // a bit for each element of the product: whether it is 0 or more
  row_sums,   // of op(A), which has k columns
  bits,       // anything: it is only compared with the other result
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
  bool tf32 = false;               // the inputs may be rounded to TF32
  bool against_plain_f32 = false;  // with no second result, a chain of f32 multiply-adds plays that part
  Fused fused{};
  Subject subject = Subject::product;

  Contents c;                     // tgblas's buffer, and what it held before the call
  const void* other = nullptr;    // a second result in a buffer of the same layout, if there is one
  const void* other_a = nullptr;  // the buffer that its row sums are of, if that is not A's

  Tolerance tolerance;
  std::int64_t sample_one_in = 1;  // how many outputs there are for each that gets a reference
};

}  // namespace tgblas::validation
