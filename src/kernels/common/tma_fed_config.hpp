// Which rows run tma_fed_kernel.hpp.
#pragma once

#include "kernels/config.hpp"

namespace tgblas {

constexpr bool is_tma_fed(const GemmConfig& config) {
  const bool is_lockstep = config.family == Family::simt || config.family == Family::mma_sync;
  return is_lockstep && config.form == Form::tiled && config.arch == 90 && config.needs_alignment;
}

}  // namespace tgblas
