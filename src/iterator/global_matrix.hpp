// A matrix in global memory, as the iterators see it.
#pragma once

#include <cstddef>
#include <cstdint>

#include "core/problem.hpp"

namespace tgblas {

struct GlobalMatrix {
  std::byte* data = nullptr;
  std::int64_t pitch_bytes = 0;
  PitchLinear extent;
  bool conjugate = false;  // applied on the way into shared memory
  Interleave interleave = Interleave::none;
};

}  // namespace tgblas
