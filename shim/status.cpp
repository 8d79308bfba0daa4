#include "shim/status.hpp"

#include <cublasLt.h>

#include <algorithm>
#include <array>
#include <cstdio>

namespace tgblas::shim {
namespace {

struct StatusText {
  int status;
  const char* name;
  const char* description;
};

// In cuBLAS's words, which programs put in their logs and match in their tests.
constexpr std::array<StatusText, 10> status_texts{{
    {CUBLAS_STATUS_SUCCESS, "CUBLAS_STATUS_SUCCESS", "success"},
    {CUBLAS_STATUS_NOT_INITIALIZED, "CUBLAS_STATUS_NOT_INITIALIZED", "the library was not initialized"},
    {CUBLAS_STATUS_ALLOC_FAILED, "CUBLAS_STATUS_ALLOC_FAILED", "the resource allocation failed"},
    {CUBLAS_STATUS_INVALID_VALUE, "CUBLAS_STATUS_INVALID_VALUE",
     "an unsupported value or parameter was passed to the function"},
    {CUBLAS_STATUS_ARCH_MISMATCH, "CUBLAS_STATUS_ARCH_MISMATCH",
     "the function requires an architectural feature absent from the device"},
    {CUBLAS_STATUS_MAPPING_ERROR, "CUBLAS_STATUS_MAPPING_ERROR", "an access to GPU memory space failed"},
    {CUBLAS_STATUS_EXECUTION_FAILED, "CUBLAS_STATUS_EXECUTION_FAILED",
     "the function failed to launch on the GPU"},
    {CUBLAS_STATUS_INTERNAL_ERROR, "CUBLAS_STATUS_INTERNAL_ERROR", "an internal operation failed"},
    {CUBLAS_STATUS_NOT_SUPPORTED, "CUBLAS_STATUS_NOT_SUPPORTED",
     "the requested functionality is not supported"},
    {CUBLAS_STATUS_LICENSE_ERROR, "CUBLAS_STATUS_LICENSE_ERROR", "the license check failed"},
}};

StatusText text_of(int status) {
  const auto* const found = std::ranges::find(status_texts, status, &StatusText::status);
  return found != status_texts.end() ? *found
                                     : StatusText{status, "unrecognized status", "unrecognized status"};
}

cublasStatus_t status_of(ErrorKind kind) {
  switch (kind) {
    case ErrorKind::invalid_value:
      return CUBLAS_STATUS_INVALID_VALUE;
    case ErrorKind::not_supported:
      return CUBLAS_STATUS_NOT_SUPPORTED;
    case ErrorKind::no_device:
      return CUBLAS_STATUS_NOT_INITIALIZED;
    case ErrorKind::load_failed:
    case ErrorKind::execution_failed:
      return CUBLAS_STATUS_EXECUTION_FAILED;
  }
  return CUBLAS_STATUS_INTERNAL_ERROR;
}

}  // namespace

// One fprintf, so that the lines of two threads do not mix.
void report(std::string_view subject, std::string_view message) noexcept {
  std::fprintf(stderr, "tgblas: %.*s: %.*s\n", static_cast<int>(subject.size()), subject.data(),
               static_cast<int>(message.size()), message.data());
}

cublasStatus_t refuse(Routine routine, cublasStatus_t status, std::string_view reason) noexcept {
  report(name_of(routine), reason);
  return status;
}

cublasStatus_t refuse(Routine routine, const Error& error) noexcept {
  return refuse(routine, status_of(error.kind), error.message);
}

extern "C" const char* cublasGetStatusName(cublasStatus_t status) { return text_of(status).name; }
extern "C" const char* cublasGetStatusString(cublasStatus_t status) { return text_of(status).description; }
extern "C" const char* cublasLtGetStatusName(cublasStatus_t status) { return text_of(status).name; }
extern "C" const char* cublasLtGetStatusString(cublasStatus_t status) { return text_of(status).description; }

}  // namespace tgblas::shim
