// The exported cuBLAS routines, as values.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace tgblas::shim {

#define TGBLAS_TWINS(name, ...) TGBLAS_ROUTINE(name) TGBLAS_ROUTINE(name##_64)

enum class Routine : std::uint8_t {
#define TGBLAS_ROUTINE(name) name,
#include "shim/routines.inc"
#undef TGBLAS_ROUTINE
};

inline constexpr std::array routine_names{
#define TGBLAS_ROUTINE(name) #name,
#include "shim/routines.inc"
#undef TGBLAS_ROUTINE
};

#undef TGBLAS_TWINS

constexpr const char* name_of(Routine routine) { return routine_names[static_cast<std::size_t>(routine)]; }

// One call from the program. Build it in the exported function itself: the default argument is
// evaluated there, and so lies in the code that called it.
struct Entry {
  Entry(Routine called, const void* return_address = __builtin_return_address(0))
      : routine(called), caller(return_address) {}

  Routine routine;
  const void* caller;
};

}  // namespace tgblas::shim
