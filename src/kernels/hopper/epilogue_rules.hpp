// What the selector and the launch of a hopper row must agree on about its epilogue.
#pragma once

#include "core/alignment.hpp"
#include "kernels/hopper/variants.hpp"
#include "kernels/row.hpp"

namespace tgblas {

// A tiled row for 16 bits leaves elaborate fusions to the fusing and the gathering rows. That keeps
// the many of them quick to compile.
constexpr bool elaborates(const GemmConfig& config) {
  return config.family != Family::hopper || config.form != Form::tiled || size_of(config.input) != 2;
}

// The fast epilogue of a row for 16 bits writes C in the input's type. The tiles that large problems
// get have a second one, for f32: those of the kernels that are 128 or 256 wide, unless they are turned.
constexpr bool has_wide_epilogue(const GemmConfig& config) {
  const Shape& tile = config.tile;
  const bool has_even_panels = (tile.n + panel_columns - 1) / panel_columns % 2 == 0;
  return !elaborates(config) && !config.turned && tile.m >= 128 && has_even_panels;
}

// A scalar on the device may be anything.
inline bool may_read_source(const Problem& problem) {
  return problem.fusion.betas.data != nullptr || problem.scalars.on_device ||
         read_scalar(problem.scalars.beta, scalar_type(problem)) != Complex<double>{};
}

// The fast epilogue of a turned row only sends alpha times its sums, in 16 bits and by TMA.
inline bool turned_epilogue_overlaps(const Problem& problem) {
  if (problem.m % 8 != 0 || problem.fusion.changes_epilogue() || size_of(problem.output) != 2) return false;
  return tma_can_address(problem.c, problem.ldc * 2, problem.batch > 1 ? problem.c_entries.stride * 2 : 0) &&
         (problem.scalars.beta == nullptr || !may_read_source(problem));
}

// A fusing row has no other way to its matrices than TMA, one input at most, and no scalars for each row.
inline bool suits_fusing_row(const Problem& problem) {
  const Fusion& fusion = problem.fusion;
  if (!fusion.is_elaborate() || problem.output != problem.input || problem.pointer_arrays ||
      problem.m % 8 != 0)
    return false;
  if (fusion.alphas.data != nullptr || fusion.betas.data != nullptr) return false;
  const auto is_reached = [&](const Companion& matrix) {
    return matrix.data == nullptr ||
           tma_can_address(matrix.data, matrix.ld * 2, problem.batch > 1 ? matrix.stride * 2 : 0);
  };
  const Companion& aux = fusion.aux;
  const bool takes_aux =
      fusion.has_mask() ? lines_aligned(aux.data, (problem.m | aux.ld | aux.stride) / 8, 2) : is_reached(aux);
  return takes_aux && is_reached({problem.c, problem.ldc, problem.c_entries.stride}) &&
         is_reached(fusion.source) &&
         (fusion.activation != Activation::gelu_backward || !may_read_source(problem));
}

}  // namespace tgblas
