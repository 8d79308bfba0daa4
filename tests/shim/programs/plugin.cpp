// A module that brings its own cuBLAS and is loaded privately, as a Python extension is.
#include <cublas_v2.h>

#include <cstdint>

namespace {

// Stops the compiler from making a tail call, which would hide who the caller is.
cublasStatus_t after_returning(cublasStatus_t status) {
  const volatile cublasStatus_t kept = status;
  return kept;
}

}  // namespace

extern "C" cublasStatus_t plugin_create(cublasHandle_t* handle) {
  return after_returning(cublasCreate(handle));
}

extern "C" cublasStatus_t plugin_set_stream(cublasHandle_t handle, cudaStream_t stream) {
  return after_returning(cublasSetStream(handle, stream));
}

// Makes it this module that calls a routine, whose arguments are integers and pointers.
extern "C" cublasStatus_t plugin_call(void* routine, const std::intptr_t* words) {
  using Word = std::intptr_t;
  auto* const call = reinterpret_cast<cublasStatus_t (*)(Word, Word, Word, Word, Word, Word)>(routine);
  return after_returning(call(words[0], words[1], words[2], words[3], words[4], words[5]));
}
