// The table's rows, sorted into the kinds that the search tries one after another.
#pragma once

#include <span>

#include "kernels/table.hpp"

namespace tgblas {

// The `hopper` rows for one type and pair of ops all take the same problems. `gathering` has the family's
// rows for what those decline, the fusing ones too.
enum class Kind : std::uint8_t {
  hopper,
  gathering,
  lockstep,
  skinny_hopper,
  skinny_lockstep,
  small,
  direct,
  gemv,
  tiny,
  emulating,
  grouped
};

// For the problem's input type and ops, in the table's order.
std::span<const Kernel* const> rows_of(Kind kind, const Problem& problem);

}  // namespace tgblas
