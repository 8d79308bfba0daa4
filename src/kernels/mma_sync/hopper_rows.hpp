// The rows that multiply on Hopper's tensor cores for doubles. wgmma has no f64, but mma.sync has forms of it
// with twice Ampere's rows, at twice the rate.
#pragma once

#include "kernels/common/lockstep_launch.hpp"
#include "kernels/common/tma_fed_launch.hpp"
#include "kernels/mma_sync/configs.hpp"

namespace tgblas {

template <template <GemmConfig> class Warp>
struct DoubleMma {
  template <GemmConfig config>
  static constexpr KernelRow row() {
    if constexpr (is_tma_fed(config)) {
      return tma_fed_row<config, Warp<config>>();
    } else {
      return lockstep_row<config, Warp<config>>();
    }
  }
};

}  // namespace tgblas
