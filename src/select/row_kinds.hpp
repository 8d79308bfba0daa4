// The table's rows, sorted into the kinds that the search tries one after another.
#pragma once

#include <array>
#include <span>

#include "kernels/table.hpp"
#include "select/cycle_math.hpp"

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
  tiny_simt,
  emulating,
  grouped
};

// For the problem's input type and ops, in the table's order.
std::span<const Kernel* const> rows_of(Kind kind, const Problem& problem);

constexpr bool may_drift(const KernelRow& row) { return sums_drift(row.config) && !row.bounds_drift; }

// A few kernels of the hopper family, one in each lane. A kernel's turned rows count as another.
struct KernelLanes {
  int count = 0;
  std::array<const Kernel* const*, lane_count> widest{};  // row, which the narrower ones follow
  Lanes narrower_rows{};
  Lanes m{};  // of the widest tile
  Lanes n{};
  Lanes k{};
  Lanes turned{};  // 1 or 0
  Lanes drifts{};  // likewise
};

// Those of rows_of(), for Kind::hopper and Kind::gathering.
std::span<const KernelLanes> kernels_of(Kind kind, const Problem& problem);

}  // namespace tgblas
