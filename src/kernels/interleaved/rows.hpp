// The int8 rows for cuBLASLt's interleaved orders. They are the lockstep kernel with other iterators:
// the orders of A and B are run-time values, and C is in COL32.
#pragma once

#include "kernels/common/unit.hpp"

namespace tgblas {

constexpr GemmConfig for_interleaved_orders(GemmConfig config) {
  config.form = Form::interleaved;
  config.order = OutputOrder::interleaved_32;
  config.needs_alignment = true;
  return with_majors(config, Major::crosswise, Major::crosswise);
}

template <class Family, GemmConfig... configs>
std::span<const KernelRow> interleaved_rows() {
  static const std::array rows{Family::template row<for_interleaved_orders(configs)>()...};
  return rows;
}

}  // namespace tgblas
