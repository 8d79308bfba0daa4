// What an inspection found. Tallies of parts of a buffer merge into the tally of the whole.
#pragma once

#include <cmath>
#include <cstdint>

#include "judge/portable.hpp"

namespace tgblas::validation {

// Bad elements of one kind, and the first of them in the buffer.
struct Faults {
  std::int64_t count = 0;
  std::int64_t index = 0;
  double found = 0;
  double expected = 0;

  PORTABLE void merge(const Faults& more) {
    const std::int64_t total = count + more.count;
    if (more.count > 0 && (count == 0 || more.index < index)) *this = more;
    count = total;
  }
};

// One result against the reference.
struct Errors {
  Faults wrong;
  double worst = 0;
  double squares = 0;
  double scaled_worst = 0;  // these two of errors that are relative to |A||B|
  double scaled_squares = 0;

  PORTABLE void merge(const Errors& more) {
    wrong.merge(more.wrong);
    worst = fmax(worst, more.worst);
    squares += more.squares;
    scaled_worst = fmax(scaled_worst, more.scaled_worst);
    scaled_squares += more.scaled_squares;
  }
};

struct Tally {
  Faults padding_changed;
  Faults unwritten;
  Faults differing;  // in their bits, between the two results
  Errors ours;
  Errors other;
  double worst_difference = 0;
  double largest_reference = 0;
  double reference_squares = 0;
  double unavoidable_squares = 0;  // the error of a result that rounds only where it must

  PORTABLE void merge(const Tally& more) {
    padding_changed.merge(more.padding_changed);
    unwritten.merge(more.unwritten);
    differing.merge(more.differing);
    ours.merge(more.ours);
    other.merge(more.other);
    worst_difference = fmax(worst_difference, more.worst_difference);
    largest_reference = fmax(largest_reference, more.largest_reference);
    reference_squares += more.reference_squares;
    unavoidable_squares += more.unavoidable_squares;
  }
};

}  // namespace tgblas::validation
