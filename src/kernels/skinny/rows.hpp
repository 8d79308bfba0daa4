// From a list of compiled skinny kernels to table rows.
#pragma once

#include "kernels/common/unit.hpp"
#include "kernels/skinny/geometry.hpp"

namespace tgblas {

// A kernel whose tile is not square has a second row, for a short m.
template <class Family, GemmConfig... configs>
std::span<const KernelRow> skinny_rows() {
  static const auto rows = [] {
    std::array<KernelRow, ((configs.tile.m == configs.tile.n ? 4 : 8) + ...)> all{};
    auto next = all.begin();
    for (KernelRow row : rows_for_all_ops<Family, configs...>()) {
      *next++ = row;
      row.config = transposed(row.config);
      if (is_transposed(row.config)) *next++ = row;
    }
    return all;
  }();
  return rows;
}

}  // namespace tgblas
