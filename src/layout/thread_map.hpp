// Which thread moves which vectors of a pitch-linear tile.
#pragma once

#include "core/shape.hpp"

namespace tgblas {

// Neighbouring threads take neighbouring vectors, so a warp's accesses coalesce. One pass of all
// threads covers whole lines: a thread stays in one column, and needs one edge test along it.
template <PitchLinear shape, int threads, int vector_elements>
struct ThreadMap {
  static constexpr int contiguous = shape.contiguous;
  static constexpr int lines = shape.strided;
  static constexpr int vector = vector_elements;
  static constexpr int threads_per_line = contiguous / vector;
  static constexpr int lines_per_pass = threads / threads_per_line;
  static constexpr int accesses = lines / lines_per_pass;
  static_assert(contiguous % vector == 0 && threads % threads_per_line == 0 && lines % lines_per_pass == 0);

  // A thread's access i is at start(thread) + delta(i).
  static constexpr PitchLinear start(int thread) {
    return {thread % threads_per_line * vector, thread / threads_per_line};
  }
  static constexpr PitchLinear delta(int access) { return {0, access * lines_per_pass}; }
};

// For a thread that moves one vector by itself.
template <int vector_elements>
using SingleVectorMap = ThreadMap<PitchLinear{vector_elements, 1}, 1, vector_elements>;

}  // namespace tgblas
