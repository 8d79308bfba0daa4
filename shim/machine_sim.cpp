#include "shim/machine.hpp"

#include "shim/observe/waiting.hpp"

namespace tgblas::shim {

// NVIDIA's cuBLAS cannot take the simulator's host pointers. The stand-in that the tests use can.
const char* mark_of_usable_cublas(Part part) {
  return part == Part::blas ? "stub_cublas_major" : "stub_cublas_lt_major";
}

// The simulator finishes each launch before it returns.
bool wait_for(isa::Stream /*stream*/) { return true; }
RelaxedCapture::RelaxedCapture() = default;
RelaxedCapture::~RelaxedCapture() = default;

}  // namespace tgblas::shim
