// Judges the outputs of an epilogue that are not matrices of numbers: ReLU's bits, and bias gradients.
#pragma once

#include <cmath>
#include <cstdint>

#include "judge/reference.hpp"
#include "judge/tally.hpp"

namespace tgblas::validation {

// What a byte of ReLU's mask must hold. A bit is open if it lies past the last row, or if rounding
// could take its element to the other side of 0.
struct MaskByte {
  Bits set = 0;
  Bits decided = 0;

  PORTABLE void judge(Bits found, std::int64_t index, Errors& errors) const {
    if ((found & decided) == set) return;
    errors.wrong.merge({1, index, static_cast<double>(found & decided), static_cast<double>(set)});
  }
};

PORTABLE inline MaskByte mask_byte_at(const Inspection& gemm, Position byte) {
  const std::int64_t rows = gemm.a_transposed ? gemm.a.columns : gemm.a.rows;
  MaskByte mask;
  for (int bit = 0; bit < 8 && byte.row * 8 + bit < rows; ++bit) {
    const Position at{byte.row * 8 + bit, byte.column, byte.entry};
    const Scaled x = scaled_sum_at(gemm, at, old_c_at(gemm, at));
    if (!gemm.tolerance.exact && fabs(x.value) <= x.error) continue;
    mask.decided |= Bits{1} << bit;
    if (x.value >= 0) mask.set |= Bits{1} << bit;
  }
  return mask;
}

// The sum of one row of op(a), whose elements are in `buffer`.
PORTABLE inline Reference row_sum_at(const Inspection& gemm, const void* buffer, Position at) {
  const Tolerance& tolerance = gemm.tolerance;
  Line row = line_of(gemm.a, gemm.a_transposed, at.row, at.entry);
  Sum sum;
  double largest = 0;
  for (std::int64_t i = 0; i < gemm.k; ++i, row.index += row.step) {
    const double term = decode(gemm.a.element, load(gemm.a.element, buffer, row.index));
    sum.add(term);
    largest = fmax(largest, fabs(term));
  }
  const double rounded = round_to(gemm.c.matrix.element, sum.value);
  // An integer below the reciprocal of a type's roundoff fits that type.
  return {.value = sum.value,
          .rounded = rounded,
          .unavoidable = rounded,
          .bound = tolerance.output * fabs(sum.value) +
                   (tolerance.products + tolerance.terms) * sum.magnitude + tolerance.underflow,
          .may_round = largest * tolerance.terms >= 1 || sum.magnitude >= 0x1p24};
}

}  // namespace tgblas::validation
