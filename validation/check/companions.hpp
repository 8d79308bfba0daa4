// The matrices and vectors that a call of cuBLASLt has besides A, B and C.
#pragma once

#include <cstddef>
#include <functional>

#include "gemm/case.hpp"
#include "library/call.hpp"
#include "machine/machine.hpp"

namespace tgblas::validation {

// One that the call lacks has no buffer.
struct Companions {
  Contents source{};
  Contents alphas{};
  Contents bias{};  // or its gradient
  Contents aux{};
  void* second_bias = nullptr;  // these two only for outputs, where there is a second C
  void* second_aux = nullptr;
};

// Gives memory on a 256-byte boundary.
using TakeMemory = std::function<void*(std::size_t bytes)>;

// Each lies between guards, unless the case is fenced. None is filled yet.
Companions allocate_companions(const Case& gemm, bool second_output, const TakeMemory& take);

// Fills those of the first or the second call, and adds their addresses to `pointers`.
void prepare_companions(Machine& machine, const Companions& companions, bool second, Pointers& pointers);

}  // namespace tgblas::validation
