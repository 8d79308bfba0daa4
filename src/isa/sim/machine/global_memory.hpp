// The rules for any access to global memory.
#pragma once

#include "state.hpp"

namespace tgblas::isa::sim {

struct GlobalAccess {
  const char* instruction = nullptr;
  const void* address = nullptr;
  int bytes = 0;
  int alignment = 1;
  bool store = false;
};

void check_global_access(const Thread& thread, const GlobalAccess& access);

}  // namespace tgblas::isa::sim
