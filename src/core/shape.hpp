// Sizes and positions, in the three coordinate systems of a GEMM.
#pragma once

#include <cstdint>

namespace tgblas {

// Along the three axes of C(m, n) += A(m, k) B(n, k).
struct Shape {
  int m = 1;
  int n = 1;
  int k = 1;
  constexpr bool operator==(const Shape&) const = default;
};

// In the output matrix.
struct RowColumn {
  int row = 0;
  int column = 0;
  constexpr bool operator==(const RowColumn&) const = default;
};

// In memory: `contiguous` counts elements within a line, and `strided` counts lines.
struct PitchLinear {
  int contiguous = 0;
  int strided = 0;
  constexpr bool operator==(const PitchLinear&) const = default;
};

enum class Rank : std::uint8_t { contiguous, strided };

// How an operand is stored, seeing A as M x K and B as N x K.
enum class Major : std::uint8_t {
  congruous,  // contiguous along M or N: transa = N, transb = T
  crosswise,  // contiguous along K:      transa = T, transb = N
};

// Where element (row, k) of an operand lies.
constexpr PitchLinear pitch_linear(Major major, int row, int k) {
  return major == Major::congruous ? PitchLinear{row, k} : PitchLinear{k, row};
}

constexpr Rank rank_of_k(Major major) { return major == Major::congruous ? Rank::strided : Rank::contiguous; }

inline constexpr int warp_size = 32;
inline constexpr int largest_cluster = 8;  // in blocks
inline constexpr int warpgroup_size = 4 * warp_size;

// For count >= 0. Does not overflow next to the type's limit.
template <class Integer>
constexpr Integer ceil_div(Integer count, Integer divisor) {
  return count / divisor + (count % divisor != 0 ? 1 : 0);
}

}  // namespace tgblas
