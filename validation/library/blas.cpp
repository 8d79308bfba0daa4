#include "library/blas.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "library/lt_call.hpp"
#include "support/text.hpp"

// The library's function of this name, with the type that NVIDIA's header gives it.
#define ROUTINE(name) library_.function<decltype(name)>(#name)

namespace tgblas::validation {
namespace {

constexpr std::size_t workspace_bytes = std::size_t{32} << 20;

}  // namespace

Blas::Blas(SharedObject library, Machine& machine)
    : library_(std::move(library)),
      stream_(machine.stream()),
      workspace_(machine.allocate(workspace_bytes)),
      destroy_(ROUTINE(cublasDestroy_v2)) {
  require(ROUTINE(cublasCreate_v2)(&handle_), "cublasCreate");
  use_own_workspace();
}

Blas::~Blas() { destroy_(handle_); }

void Blas::require(cublasStatus_t status, const char* routine) const {
  if (status == CUBLAS_STATUS_SUCCESS) return;
  throw std::runtime_error(concat(routine, " of ", library_.path(), " returned ", name_of(status)));
}

std::string Blas::version() const {
  int version = 0;
  require(ROUTINE(cublasGetVersion_v2)(handle_, &version), "cublasGetVersion");
  return concat(version / 10000, '.', version / 100 % 100, '.', version % 100);
}

std::string Blas::name_of(cublasStatus_t status) const { return ROUTINE(cublasGetStatusName)(status); }

// Setting the stream resets the workspace.
void Blas::use_workspace(void* workspace, std::size_t bytes) const {
  require(ROUTINE(cublasSetStream_v2)(handle_, static_cast<cudaStream_t>(stream_)), "cublasSetStream");
  if (bytes > 0) require(ROUTINE(cublasSetWorkspace_v2)(handle_, workspace, bytes), "cublasSetWorkspace");
  current_workspace_ = bytes > 0 ? workspace : nullptr;
  current_workspace_bytes_ = bytes;
}

void Blas::use_own_workspace(std::size_t most_bytes) const {
  use_workspace(workspace_.get(), std::min(most_bytes, workspace_bytes));
}

BoundCall Blas::prepare(const Call& call) const {
  if (call.entry_point.is_lt()) {
    const LtSetting setting{handle_, stream_, current_workspace_, current_workspace_bytes_};
    return [this, setting, &call] { return make_lt_call(library_, setting, call); };
  }
  require(ROUTINE(cublasSetPointerMode_v2)(handle_, call.pointer_mode), "cublasSetPointerMode");
  require(ROUTINE(cublasSetMathMode)(handle_, call.math_mode), "cublasSetMathMode");
  return bind_call(library_, call.null_handle ? nullptr : handle_, call);
}

}  // namespace tgblas::validation
