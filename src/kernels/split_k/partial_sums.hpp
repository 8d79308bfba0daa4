// When C has too few tiles to fill the chip, K is split. A GEMM kernel writes each split's sums,
// unscaled, to a matrix of its own in scratch memory. A second kernel adds those up in a
// fixed order and finishes C. No block waits for another, and no sum is atomic.
#pragma once

#include "core/problem.hpp"
#include "isa/driver.hpp"

namespace tgblas {

constexpr bool can_split(const Problem& problem) {
  return problem.batch == 1 && !problem.pointer_arrays && !problem.batch_invariant;
}

// Each split's matrix is padded to whole strips, so that the second kernel tests no edge as it reads.
struct PartialSums {
  static constexpr RowColumn strip{32, 4};

  DataType type;
  std::int64_t ld;
  std::int64_t elements;

  constexpr explicit PartialSums(const Problem& problem)
      : type(problem.output == DataType::i8 ? DataType::i32
             : size_of(problem.output) == 2 ? DataType::f32
                                            : problem.output),
        ld(ceil_div<std::int64_t>(problem.m, strip.row) * strip.row),
        elements(ld * ceil_div<std::int64_t>(problem.n, strip.column) * strip.column) {}

  [[nodiscard]] constexpr std::int64_t bytes() const { return elements * size_of(type); }
};

// What the first kernel computes.
constexpr Problem into_workspace(Problem problem, void* workspace) {
  const PartialSums partial(problem);
  problem.c = workspace;
  problem.ldc = partial.ld;
  problem.output = partial.type;
  problem.c_entries.stride = partial.elements;
  return problem;
}

// The second kernel. On sm_90 it may be `dependent`, and then starts before the first has ended.
MaybeError add_partial_sums(const Problem& problem, void* workspace, int splits, isa::Stream stream,
                            bool dependent = false);

}  // namespace tgblas
