// Which kind of consumer a row has.
#pragma once

#include "kernels/hopper/emulating_warpgroup.hpp"

namespace tgblas {

template <GemmConfig config>
using WarpgroupFor =
    std::conditional_t<config.form == Form::emulating, EmulatingWarpgroup<config>,
                       std::conditional_t<wgmma_can_read(config.input, config.a), HopperWarpgroup<config>,
                                          TransposingWarpgroup<config>>>;

// Calls `body` with a width of the kernel, as a compile-time constant.
template <GemmConfig config, int widest = config.tile.n, class Body>
TG_DEVICE void with_width(int width, const Body& body) {
  if constexpr (widest > narrowest_width(config)) {
    if (width != widest) return with_width<config, widest - width_step>(width, body);
  }
  body(std::integral_constant<int, widest>{});
}

// Whether its sums stay in the tensor cores from one stage to the next, and drift there.
constexpr bool truncates_long_sums(const GemmConfig& config) {
  return sums_drift(config) && config.form != Form::emulating;
}

// An operand as TMA must see it.
constexpr GlobalMatrix as_stored(const GemmConfig& config, GlobalMatrix operand) {
  if (config.form == Form::emulating)
    operand.extent.contiguous = static_cast<int>(parts_line_bytes(operand.extent.contiguous) / 2);
  return operand;
}

}  // namespace tgblas
