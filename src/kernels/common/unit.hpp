// A unit is one translation unit's share of the kernel table.
#pragma once

#include <algorithm>
#include <array>
#include <span>

#include "kernels/row.hpp"

namespace tgblas {

// The rows for NN, NT, TN and TT of each configuration. Family::row<config>() makes one.
template <class Family, GemmConfig... configs>
std::span<const KernelRow> rows_for_all_ops() {
  using enum Major;
  static const std::array rows{Family::template row<with_majors(configs, congruous, crosswise)>()...,
                               Family::template row<with_majors(configs, congruous, congruous)>()...,
                               Family::template row<with_majors(configs, crosswise, crosswise)>()...,
                               Family::template row<with_majors(configs, crosswise, congruous)>()...};
  return rows;
}

}  // namespace tgblas
