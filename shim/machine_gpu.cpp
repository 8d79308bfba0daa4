#include "shim/machine.hpp"

#include <cuda_runtime_api.h>

#include "shim/observe/waiting.hpp"

namespace tgblas::shim {

const char* mark_of_usable_cublas(Part part) {
  return part == Part::blas ? "cublasSaxpy_v2" : "cublasLtSSSMatmul";
}

bool wait_for(isa::Stream stream) {
  return cudaStreamSynchronize(static_cast<cudaStream_t>(stream)) == cudaSuccess;
}

RelaxedCapture::RelaxedCapture() {
  cudaStreamCaptureMode mode = cudaStreamCaptureModeRelaxed;
  cudaThreadExchangeStreamCaptureMode(&mode);
  outer_mode_ = mode;
}

RelaxedCapture::~RelaxedCapture() {
  auto mode = static_cast<cudaStreamCaptureMode>(outer_mode_);
  cudaThreadExchangeStreamCaptureMode(&mode);
}

}  // namespace tgblas::shim
