// One element of C by the definition, in float64. That is exact for int8, whose sums stay below 2^53.
#pragma once

#include <cmath>
#include <cstdint>

#include "judge/generate.hpp"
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
  float f32_sum = 0;
};

// A row or a column of one entry.
struct Line {
  std::int64_t index = 0;
  std::int64_t step = 0;
};

PORTABLE inline Position place_in_line(bool is_column, std::int64_t number, std::int64_t place,
                                       std::int64_t entry) {
  return is_column ? Position{place, number, entry} : Position{number, place, entry};
}

// The step is of no use in an interleaved order.
PORTABLE inline Line line_of(const Matrix& matrix, bool is_column, std::int64_t number, std::int64_t entry) {
  const std::int64_t first = matrix.index_of(place_in_line(is_column, number, 0, entry));
  return {first, matrix.index_of(place_in_line(is_column, number, 1, entry)) - first};
}

// The types are template parameters so that the loop holds no switch.
template <Element element, bool complex>
PORTABLE DotProduct dot_product_of(const Inspection& gemm, Position at) {
  Line row = line_of(gemm.a, gemm.a_transposed, at.row, at.entry);
  Line column = line_of(gemm.b, !gemm.b_transposed, at.column, at.entry);

  DotProduct dot;
  for (std::int64_t i = 0; i < gemm.k; ++i, row.index += row.step, column.index += column.step) {
    if (element == Element::i8 && is_interleaved(gemm.a.order)) {
      row.index = gemm.a.index_of(place_in_line(gemm.a_transposed, at.row, i, at.entry));
      column.index = gemm.b.index_of(place_in_line(!gemm.b_transposed, at.column, i, at.entry));
    }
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
      if (gemm.against_plain_f32)
        dot.f32_sum = fmaf(static_cast<float>(a), static_cast<float>(b), dot.f32_sum);
    }
  }
  return dot;
}

template <Element element>
PORTABLE DotProduct real_or_complex_dot_product(const Inspection& gemm, Position at) {
  return gemm.a.parts == 2 ? dot_product_of<element, true>(gemm, at)
                           : dot_product_of<element, false>(gemm, at);
}

PORTABLE inline double value_at(const Matrix& matrix, Position at) {
  return decode(matrix.element, load(matrix.element, matrix.buffer, matrix.index_of(at)));
}

PORTABLE inline DotProduct dot_product(const Inspection& gemm, Position at) {
  if (gemm.subject == Subject::transform) {
    DotProduct single;
    single.real.add(value_at(gemm.a, place_in_line(gemm.a_transposed, at.row, at.column, at.entry)));
    return single;
  }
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

// What beta scales at this place.
PORTABLE inline Complex old_c_at(const Inspection& gemm, Position at) {
  const Contents& old = gemm.fused.source.matrix.buffer != nullptr ? gemm.fused.source : gemm.c;
  const Element element = old.matrix.element;
  if (old.matrix.columns == 1) at.column = 0;
  const std::int64_t index = old.matrix.index_of(at) - at.part;
  return {decode(element, initial_bits(old, index)),
          old.matrix.parts == 2 ? decode(element, initial_bits(old, index + 1)) : 0};
}

// alpha A B + beta C + bias.
struct Scaled {
  double value = 0;
  double from_tf32 = 0;  // the same, but from TF32 inputs where the call allows those
  double from_f32 = 0;   // A B as plain f32 gives it, if that is asked for
  double magnitude = 0;  // |alpha| |A||B|
  double error = 0;      // the most that rounding adds
};

// A factor of 0 means that the operand is not read, so a NaN in it does no harm.
PORTABLE inline Scaled scaled_sum_at(const Inspection& gemm, Position at, Complex old_c) {
  const Fused& fused = gemm.fused;
  const Position in_vector{at.row, 0, at.entry};
  const DotProduct dot = gemm.alpha.is_zero() ? DotProduct{} : dot_product(gemm, at);
  const Complex alpha =
      fused.alphas.buffer != nullptr ? Complex{value_at(fused.alphas, in_vector)} : gemm.alpha;
  if (gemm.beta.is_zero()) old_c = {};
  const Sum product = part_of_product(at.part, alpha, dot.real, dot.imaginary);
  Sum addend = part_of_product(at.part, gemm.beta, {old_c.real, fabs(old_c.real)},
                               {old_c.imaginary, fabs(old_c.imaginary)});
  if (fused.bias.buffer != nullptr) addend.add(value_at(fused.bias, in_vector));
  return {.value = product.value + addend.value,
          .from_tf32 = (gemm.tf32 ? alpha.real * dot.tf32_sum : product.value) + addend.value,
          .from_f32 = dot.f32_sum,
          .magnitude = product.magnitude,
          .error = gemm.tolerance.products * product.magnitude + gemm.tolerance.addend * addend.magnitude};
}

PORTABLE inline double saved_at(const Fused& fused, Position at) {
  if (fused.activation == Activation::gelu_backward) return value_at(fused.saved, at);
  if (fused.activation != Activation::relu_backward) return 0;
  const Bits byte =
      load(Element::i8, fused.saved.buffer, fused.saved.index_of({at.row / 8, at.column, at.entry}));
  return static_cast<double>(byte >> at.row % 8 & 1);
}

struct Reference {
  double value = 0;
  double rounded = 0;      // to the output type
  double unavoidable = 0;  // the same, but from TF32 inputs where the call allows those
  double bound = 0;
  bool may_round = false;  // even on exact data
  double tanh_error = 0;   // the part of the bound that is GELU's own
  Scaled sum{};

  // An infinite reference has an infinite bound, which must excuse nothing.
  PORTABLE bool allows(double result, const Tolerance& tolerance) const {
    if (result == rounded || result == unavoidable) return true;
    return (may_round || !tolerance.exact) && fabs(value) < HUGE_VAL && fabs(result - value) <= bound;
  }
};

PORTABLE inline Reference reference_at(const Inspection& gemm, Position at, Complex old_c) {
  const Element output = gemm.c.matrix.element;
  const Tolerance& tolerance = gemm.tolerance;
  const Activation activation = gemm.fused.activation;
  const double saved = saved_at(gemm.fused, at);

  Reference reference{.may_round = is_gelu(activation), .sum = scaled_sum_at(gemm, at, old_c)};
  const Activated result = activate(activation, reference.sum.value, saved);
  // An int8 output saturates, and rounds to nearest even.
  const bool quantised = output == Element::i8;
  reference.value = quantised ? fmin(fmax(result.value, -128.0), 127.0) : result.value;
  reference.rounded = quantised ? rint(reference.value) : round_to(output, reference.value);
  reference.unavoidable = gemm.tf32
                              ? round_to(output, activate(activation, reference.sum.from_tf32, saved).value)
                              : reference.rounded;
  reference.tanh_error = tolerance.tanh * result.tanh_gain;
  reference.bound = tolerance.output * fabs(reference.value) + result.gain * reference.sum.error +
                    reference.tanh_error + tolerance.underflow;
  return reference;
}

}  // namespace tgblas::validation
