// One element of C by the definition, in float64. That is exact for int8, whose sums stay below 2^53.
#pragma once

#include <cmath>
#include <cstdint>

#include "judge/encoding.hpp"
#include "judge/inspection.hpp"

namespace tgblas::validation {

struct DotProduct {
  double sum = 0;
  double magnitude = 0;  // the sum of absolute values
  double tf32_sum = 0;
};

// The element type is a template parameter so that the loop holds no switch.
template <Element element>
PORTABLE DotProduct dot_product_of(const Inspection& gemm, Position at) {
  std::int64_t a_index = gemm.a.first + (gemm.a_transposed ? at.row * gemm.a.ld : at.row);
  std::int64_t b_index = gemm.b.first + (gemm.b_transposed ? at.column : at.column * gemm.b.ld);
  const std::int64_t a_step = gemm.a_transposed ? 1 : gemm.a.ld;
  const std::int64_t b_step = gemm.b_transposed ? gemm.b.ld : 1;

  DotProduct dot;
  for (std::int64_t i = 0; i < gemm.k; ++i, a_index += a_step, b_index += b_step) {
    const double a = decode(element, load(element, gemm.a.buffer, a_index));
    const double b = decode(element, load(element, gemm.b.buffer, b_index));
    dot.sum += a * b;
    dot.magnitude += fabs(a * b);
    if constexpr (element == Element::f32) dot.tf32_sum += round_to_tf32(a) * round_to_tf32(b);
  }
  return dot;
}

PORTABLE inline DotProduct dot_product(const Inspection& gemm, Position at) {
  switch (gemm.a.element) {
    case Element::f16:
      return dot_product_of<Element::f16>(gemm, at);
    case Element::bf16:
      return dot_product_of<Element::bf16>(gemm, at);
    case Element::f32:
      return dot_product_of<Element::f32>(gemm, at);
    case Element::f64:
      return dot_product_of<Element::f64>(gemm, at);
    default:
      return dot_product_of<Element::i8>(gemm, at);
  }
}

struct Reference {
  double value = 0;
  double rounded = 0;      // to the output type
  double unavoidable = 0;  // the same, but from TF32 inputs where the call allows those
  double bound = 0;

  PORTABLE bool allows(double result, const Tolerance& tolerance) const {
    return result == rounded || result == unavoidable || (!tolerance.exact && fabs(result - value) <= bound);
  }
};

// A factor of 0 means that the operand is not read, so a NaN in it does no harm.
PORTABLE inline Reference reference_at(const Inspection& gemm, Position at, double old_c) {
  const DotProduct dot = gemm.alpha == 0 ? DotProduct{} : dot_product(gemm, at);
  const double addend = gemm.beta == 0 ? 0 : gemm.beta * old_c;
  const Element output = gemm.c.matrix.element;
  const Tolerance& tolerance = gemm.tolerance;

  Reference reference;
  reference.value = gemm.alpha * dot.sum + addend;
  reference.rounded = round_to(output, reference.value);
  reference.unavoidable =
      gemm.tf32 ? round_to(output, gemm.alpha * dot.tf32_sum + addend) : reference.rounded;
  reference.bound = tolerance.output * fabs(reference.value) +
                    tolerance.products * fabs(gemm.alpha) * dot.magnitude + tolerance.addend * fabs(addend) +
                    tolerance.underflow;
  return reference;
}

}  // namespace tgblas::validation
