// Which rows run tma_fed_kernel.hpp.
#pragma once

#include "kernels/config.hpp"

namespace tgblas {

// The tiled rows for f64, c32 and c64 that multiply with Hopper's mma.sync on doubles.
constexpr bool is_double_mma(const GemmConfig& config) {
  return config.family == Family::mma_sync && config.form == Form::tiled && config.arch == 90 &&
         (config.sum == DataType::f64 || is_complex(config.sum));
}

// Among those, TMA beats cp.async only where a stage is 256 bytes deep.
constexpr bool is_tma_fed(const GemmConfig& config) {
  if (!config.needs_alignment) return false;
  if (is_double_mma(config)) return config.tile.k * size_of(config.input) >= 256;
  return config.family == Family::simt && config.form == Form::tiled && config.arch == 90;
}

}  // namespace tgblas
