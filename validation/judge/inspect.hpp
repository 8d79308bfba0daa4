// Judges one element of C's buffer. A machine calls this for every element, in any order.
#pragma once

#include <cmath>
#include <cstdint>

#include "judge/generate.hpp"
#include "judge/inspect_companion.hpp"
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
  const double likely =
      2 * (tolerance.output * fabs(other) + (tolerance.products + tolerance.tanh) * typical_sum);
  const double difference = distance(ours, other);
  return difference == HUGE_VAL || difference > (tolerance.exact ? 0 : likely);
}

PORTABLE inline double square(double x) { return x * x; }

PORTABLE inline bool is_nan(double x) { return distance(x, x) != 0; }

PORTABLE inline void judge(const Inspection& gemm, const Reference& reference, double result,
                           std::int64_t index, bool sampled, Errors& errors) {
  // Only these cases have NaN among the data that is to be read.
  const bool rightly_nan = gemm.against_plain_f32 && is_nan(reference.value) && is_nan(result);
  if (!rightly_nan && !reference.allows(result, gemm.tolerance))
    errors.wrong.merge({1, index, result, reference.value});
  if (!(fabs(reference.rounded) < HUGE_VAL)) return;

  const double error = distance(result, reference.value);
  errors.worst = fmax(errors.worst, error);
  if (!sampled) return;
  errors.squares += square(error);
  if (!gemm.against_plain_f32) return;
  // Below the least normal number, f32's errors no longer shrink with its values.
  const double scaled = error / (reference.sum.magnitude + 0x1p-126);
  errors.scaled_worst = fmax(errors.scaled_worst, scaled);
  errors.scaled_squares += square(scaled);
}

PORTABLE inline void inspect_number(const Inspection& gemm, std::int64_t index, Position at, double ours,
                                    double other, Tally& tally) {
  // One wrong element decides the case, so a result that is wrong all over costs no full reference.
  const bool sampled = is_sampled(gemm, index);
  if (!sampled && (tally.ours.wrong.count > 0 || !disagree(gemm, ours, other))) return;

  const bool row_sum = gemm.subject == Subject::row_sums;
  const Reference reference =
      row_sum ? row_sum_at(gemm, gemm.a.buffer, at) : reference_at(gemm, at, old_c_at(gemm, at));
  const bool other_terms = gemm.other != nullptr && gemm.other_a != nullptr;
  if (gemm.against_plain_f32 && gemm.other == nullptr) other = reference.sum.from_f32;
  judge(gemm, reference, ours, index, sampled, tally.ours);
  judge(gemm, other_terms ? row_sum_at(gemm, gemm.other_a, at) : reference, other, index, sampled,
        tally.other);
  if (!(fabs(reference.rounded) < HUGE_VAL)) return;

  tally.worst_difference = fmax(tally.worst_difference, distance(ours, other));
  tally.largest_reference = fmax(tally.largest_reference, fabs(reference.value));
  if (!sampled) return;
  tally.reference_squares += square(reference.value);
  tally.unavoidable_squares +=
      square(fabs(reference.unavoidable - reference.value) + reference.tanh_error / 2);
}

PORTABLE inline void inspect_element(const Inspection& gemm, std::int64_t index, Tally& tally) {
  const Matrix& c = gemm.c.matrix;
  const Position at = c.position_of(index);
  const Bits bits = load(c.element, c.buffer, index);
  const double ours = decode(c.element, bits);
  if (!c.contains(at)) {
    // A transform fills up its last tiles with zeros.
    const bool filled = gemm.subject == Subject::transform && c.tiles_contain(at);
    if (bits != (filled ? 0 : poison_of(c.element))) tally.padding_changed.merge({1, index, ours});
    return;
  }
  // A byte can rightly hold any value. One that is left unwritten shows as wrong.
  if (bits == poison_of(c.element) && c.element != Element::i8) {
    tally.unwritten.merge({1, index});
    return;
  }

  // With no second result, a result is compared with itself, which only a NaN fails.
  const Bits other_bits = gemm.other != nullptr ? load(c.element, gemm.other, index) : bits;
  const double other = decode(c.element, other_bits);
  if (bits != other_bits) tally.differing.merge({1, index, other, ours});
  if (gemm.subject == Subject::bits) return;
  if (gemm.subject != Subject::mask) {
    if (!gemm.against_plain_f32) tally.worst_difference = fmax(tally.worst_difference, distance(ours, other));
    inspect_number(gemm, index, at, ours, other, tally);
  } else if (is_sampled(gemm, index) || (bits != other_bits && tally.ours.wrong.count == 0)) {
    const MaskByte mask = mask_byte_at(gemm, at);
    mask.judge(bits, index, tally.ours);
    mask.judge(other_bits, index, tally.other);
  }
}

}  // namespace tgblas::validation
