// Which rows run tma_fed_kernel.hpp.
#pragma once

#include "kernels/config.hpp"

namespace tgblas {

constexpr bool is_tma_fed(const GemmConfig& config) {
  return config.family == Family::simt && config.form == Form::tiled && config.arch == 90 &&
         config.needs_alignment;
}

}  // namespace tgblas
