// The one thing in the shim that differs between libtgblas.so and libtgblas_sim.so.
#pragma once

namespace tgblas::shim {

// A symbol exported by every cuBLAS that can work on this machine's pointers, and never by tgblas.
const char* mark_of_usable_cublas();

}  // namespace tgblas::shim
