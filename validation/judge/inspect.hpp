// Judges one element of C's buffer. A machine calls this for every element, in any order.
#pragma once

#include <cmath>
#include <cstdint>

#include "judge/generate.hpp"
#include "judge/reference.hpp"
#include "judge/tally.hpp"

namespace tgblas::validation {

// Infinite for NaN, which fmax would pass over.
PORTABLE inline double distance(double x, double y) {
  if (x == y) return 0;
  const double difference = fabs(x - y);
  return difference > 0 ? difference : HUGE_VAL;
}

// The sample is made of runs of 32 elements, so that the threads of a warp work or skip together.
PORTABLE inline bool is_sampled(const Inspection& gemm, std::int64_t index) {
  return gemm.sample_one_in == 1 || random_bits(0, index / 32) % gemm.sample_one_in == 0;
}

// Whether two results are further apart than rounding makes likely. With the square root of k in
// place of |A||B|, this is far tighter than the bound, which then has the last word.
PORTABLE inline bool disagree(const Inspection& gemm, double ours, double other) {
  const Tolerance& tolerance = gemm.tolerance;
  const double typical_sum =
      (fabs(gemm.alpha.real) + fabs(gemm.alpha.imaginary)) * sqrt(static_cast<double>(gemm.k));
  const double likely = 2 * (tolerance.output * fabs(other) + tolerance.products * typical_sum);
  const double difference = distance(ours, other);
  return difference == HUGE_VAL || difference > (tolerance.exact ? 0 : likely);
}

PORTABLE inline double square(double x) { return x * x; }

// The element whose real part is at `index`.
PORTABLE inline Complex initial_value(const Contents& contents, std::int64_t index) {
  const Element element = contents.matrix.element;
  return {decode(element, initial_bits(contents, index)),
          contents.matrix.parts == 2 ? decode(element, initial_bits(contents, index + 1)) : 0};
}

PORTABLE inline void inspect_element(const Inspection& gemm, std::int64_t index, Tally& tally) {
  const Matrix& c = gemm.c.matrix;
  const Position at = c.position_of(index);
  const Bits bits = load(c.element, c.buffer, index);
  const double ours = decode(c.element, bits);
  if (!c.contains(at)) {
    if (bits != poison_of(c.element)) tally.padding_changed.merge({1, index, ours});
    return;
  }
  if (bits == poison_of(c.element)) {
    tally.unwritten.merge({1, index});
    return;
  }

  // With no second result, a result is compared with itself, which only a NaN fails.
  const Bits other_bits = gemm.other != nullptr ? load(c.element, gemm.other, index) : bits;
  const double other = decode(c.element, other_bits);
  if (bits != other_bits) tally.differing.merge({1, index, other, ours});
  tally.worst_difference = fmax(tally.worst_difference, distance(ours, other));

  // One wrong element decides the case, so a result that is wrong all over costs no full reference.
  const bool sampled = is_sampled(gemm, index);
  if (!sampled && (tally.ours.wrong.count > 0 || !disagree(gemm, ours, other))) return;

  const Reference reference = reference_at(gemm, at, initial_value(gemm.c, index - at.part));
  const auto judge = [&](double result, Errors& errors) {
    if (!reference.allows(result, gemm.tolerance)) errors.wrong.merge({1, index, result, reference.value});
    const double error = distance(result, reference.value);
    errors.worst = fmax(errors.worst, error);
    if (sampled) errors.squares += square(error);
  };
  judge(ours, tally.ours);
  judge(other, tally.other);
  tally.largest_reference = fmax(tally.largest_reference, fabs(reference.value));
  if (sampled) {
    tally.reference_squares += square(reference.value);
    tally.unavoidable_squares += square(reference.unavoidable - reference.value);
  }
}

}  // namespace tgblas::validation
