// Times several ways of doing the same call against each other.
//
// A GPU under load is limited by power, so its clock drifts by more than the differences of interest.
// The contenders therefore take turns of about 2 ms, in an order that cancels a steady drift.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "machine/machine.hpp"

namespace tgblas::validation {

// Puts one call on the stream, on operand set number `set`. It is called inside a stream capture.
using Enqueue = std::function<void(int set, Stream stream)>;

enum class TimingMode : std::uint8_t {
  plain,
  sustained,  // each contender alone for 0.4 s at a time
  between,    // a small plain kernel follows every call, and is part of its time
};

struct Timing {
  TimingMode mode = TimingMode::plain;
  bool quick = false;  // fewer and shorter turns, for a rough figure
};

// How many operand sets to rotate through, so that a call does not find its operands in the cache.
int operand_sets_for(double bytes_per_set);

// The seconds that one call takes, for each contender.
std::vector<double> time_calls(Machine& machine, const std::vector<Enqueue>& contenders, int operand_sets,
                               Timing timing);

}  // namespace tgblas::validation
