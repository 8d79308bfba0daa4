#include "shim/machine.hpp"

namespace tgblas::shim {

// NVIDIA's cuBLAS cannot take the simulator's host pointers. The stand-in that the tests use can.
const char* mark_of_usable_cublas() { return "stub_cublas_major"; }

}  // namespace tgblas::shim
