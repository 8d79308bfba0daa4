#include "shim/handle.hpp"

#include "shim/handle_makers.hpp"

namespace tgblas::shim {
namespace {

const CublasLibrary* maker_of(cublasHandle_t raw, const void* caller) {
  if (const CublasLibrary* maker = remembered_maker(raw)) return maker;
  // A handle that cuBLAS is still making, or already destroying.
  if (const CublasLibrary* running = CublasLibrary::running()) return running;
  const CublasLibrary* maker = CublasLibrary::for_caller(caller);
  if (maker != nullptr) remember_maker(raw, *maker);
  return maker;
}

}  // namespace

Handle identify(cublasHandle_t raw, const void* caller) {
  if (raw == nullptr) return {};
  if (first_word(raw) == OwnHandle::own_tag) return {.raw = raw, .own = reinterpret_cast<OwnHandle*>(raw)};
  return {.raw = raw, .maker = maker_of(raw, caller)};
}

cublasStatus_t read_state(const Handle& handle, HandleState& state) {
  if (handle.own != nullptr) {
    state = handle.own->state;
    return CUBLAS_STATUS_SUCCESS;
  }
  for (const cublasStatus_t status : {
           handle.maker->call(Routine::cublasGetStream_v2, handle.raw, &state.stream),
           handle.maker->call(Routine::cublasGetPointerMode_v2, handle.raw, &state.pointer_mode),
           handle.maker->call(Routine::cublasGetMathMode, handle.raw, &state.math_mode),
           handle.maker->call(Routine::cublasGetSmCountTarget, handle.raw, &state.sm_count_target),
       }) {
    if (status != CUBLAS_STATUS_SUCCESS) return status;
  }
  state.workspace = remembered_workspace(handle.raw, state.stream);
  return CUBLAS_STATUS_SUCCESS;
}

}  // namespace tgblas::shim
