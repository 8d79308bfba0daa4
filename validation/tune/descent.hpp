// The search for the constants with the least misfit.
#pragma once

#include <span>

#include "constants.hpp"
#include "times.hpp"

namespace tgblas::validation {

double mean_misfit(std::span<const TimedProblem> problems, const CostList& costs);

// Tries so many random moves of the constants whose indices are `movable`, and keeps those that help.
// The same arguments give the same result. Throws std::runtime_error if the misfit is not finite.
CostList descend(std::span<const TimedProblem> problems, const CostList& start,
                 std::span<const std::size_t> movable, int moves);

}  // namespace tgblas::validation
