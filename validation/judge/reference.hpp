// One element of C by the definition, in float64. That is exact for int8, whose sums stay below 2^53.
#pragma once

#include <cmath>
#include <cstdint>

#include "judge/encoding.hpp"
#include "judge/inspection.hpp"

namespace tgblas::validation {

// One real number, or one part of a complex one.
struct Sum {
  double value = 0;
  double magnitude = 0;  // the sum of the terms' absolute values

  PORTABLE void add(double term) {
    value += term;
    magnitude += fabs(term);
  }
  PORTABLE void add(double factor, const Sum& terms) {
    value += factor * terms.value;
    magnitude += fabs(factor) * terms.magnitude;
  }
};

struct DotProduct {
  Sum real;
  Sum imaginary;
  double tf32_sum = 0;
};

// A row or a column of one entry.
struct Line {
  std::int64_t index = 0;
  std::int64_t step = 0;
};

PORTABLE inline Line line_of(const Matrix& matrix, bool is_column, std::int64_t number, std::int64_t entry) {
  if (is_column) return {matrix.index_of({0, number, entry}), matrix.parts};
  return {matrix.index_of({number, 0, entry}), (matrix.reversed ? -matrix.ld : matrix.ld) * matrix.parts};
}

// The types are template parameters so that the loop holds no switch.
template <Element element, bool complex>
PORTABLE DotProduct dot_product_of(const Inspection& gemm, Position at) {
  Line row = line_of(gemm.a, gemm.a_transposed, at.row, at.entry);
  Line column = line_of(gemm.b, !gemm.b_transposed, at.column, at.entry);

  DotProduct dot;
  for (std::int64_t i = 0; i < gemm.k; ++i, row.index += row.step, column.index += column.step) {
    const double a = decode(element, load(element, gemm.a.buffer, row.index));
    const double b = decode(element, load(element, gemm.b.buffer, column.index));
    dot.real.add(a * b);
    if constexpr (complex) {
      const double a_imaginary =
          (gemm.a_conjugated ? -1 : 1) * decode(element, load(element, gemm.a.buffer, row.index + 1));
      const double b_imaginary =
          (gemm.b_conjugated ? -1 : 1) * decode(element, load(element, gemm.b.buffer, column.index + 1));
      dot.real.add(-a_imaginary * b_imaginary);
      dot.imaginary.add(a * b_imaginary);
      dot.imaginary.add(a_imaginary * b);
    } else if constexpr (element == Element::f32) {
      dot.tf32_sum += round_to_tf32(a) * round_to_tf32(b);
    }
  }
  return dot;
}

template <Element element>
PORTABLE DotProduct real_or_complex_dot_product(const Inspection& gemm, Position at) {
  return gemm.a.parts == 2 ? dot_product_of<element, true>(gemm, at)
                           : dot_product_of<element, false>(gemm, at);
}

PORTABLE inline DotProduct dot_product(const Inspection& gemm, Position at) {
  switch (gemm.a.element) {
    case Element::f16:
      return dot_product_of<Element::f16, false>(gemm, at);
    case Element::bf16:
      return dot_product_of<Element::bf16, false>(gemm, at);
    case Element::f32:
      return real_or_complex_dot_product<Element::f32>(gemm, at);
    case Element::f64:
      return real_or_complex_dot_product<Element::f64>(gemm, at);
    default:
      return real_or_complex_dot_product<Element::i8>(gemm, at);
  }
}

// One part of factor * (real + i * imaginary).
PORTABLE inline Sum part_of_product(int part, Complex factor, const Sum& real, const Sum& imaginary) {
  Sum sum;
  sum.add(factor.real, part == 0 ? real : imaginary);
  sum.add(part == 0 ? -factor.imaginary : factor.imaginary, part == 0 ? imaginary : real);
  return sum;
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
PORTABLE inline Reference reference_at(const Inspection& gemm, Position at, Complex old_c) {
  const DotProduct dot = gemm.alpha.is_zero() ? DotProduct{} : dot_product(gemm, at);
  if (gemm.beta.is_zero()) old_c = {};
  const Sum product = part_of_product(at.part, gemm.alpha, dot.real, dot.imaginary);
  const Sum addend = part_of_product(at.part, gemm.beta, {old_c.real, fabs(old_c.real)},
                                     {old_c.imaginary, fabs(old_c.imaginary)});
  const Element output = gemm.c.matrix.element;
  const Tolerance& tolerance = gemm.tolerance;

  Reference reference;
  reference.value = product.value + addend.value;
  reference.rounded = round_to(output, reference.value);
  reference.unavoidable =
      gemm.tf32 ? round_to(output, gemm.alpha.real * dot.tf32_sum + addend.value) : reference.rounded;
  reference.bound = tolerance.output * fabs(reference.value) + tolerance.products * product.magnitude +
                    tolerance.addend * addend.magnitude + tolerance.underflow;
  return reference;
}

}  // namespace tgblas::validation
