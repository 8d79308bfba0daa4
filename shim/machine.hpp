// The one thing in the shim that differs between libtgblas.so and libtgblas_sim.so.
#pragma once

#include <cstdint>

namespace tgblas::shim {

// cuBLAS comes as two libraries: libcublas, and libcublasLt, which it depends on.
enum class Part : std::uint8_t { blas, lt };

// A symbol exported by that part of every cuBLAS that can work on this machine's pointers, and never by
// tgblas.
const char* mark_of_usable_cublas(Part part);

}  // namespace tgblas::shim
