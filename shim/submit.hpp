// From an exported routine to the code that serves, forwards or refuses its call.
#pragma once

#include <functional>

#include "shim/fallback.hpp"
#include "shim/gemm_call.hpp"
#include "shim/handle.hpp"

namespace tgblas::shim {

cublasStatus_t serve_or_forward(const GemmCall& call, const Handle& handle, const Fallback& fallback);

// Serves or forwards a GEMM that has passed its checks, and counts, traces and verifies it.
cublasStatus_t serve_checked(const Problem& problem, const HandleState& state, const Fallback& fallback);

// Enqueues a problem that has passed its checks, or settles the call in another way.
Settled enqueue(const Problem& problem, const HandleState& state, const Fallback& fallback);

Preferences preferences_of(const HandleState& state);

// For a GEMM. `arguments` are those that the routine was given after the handle.
template <class Call, class... Arguments>
cublasStatus_t submit(Entry entry, cublasHandle_t raw, const Call& call, Arguments... arguments) {
  const auto repeat = [&](const CublasLibrary& cublas) {
    return cublas.call(entry.routine, raw, arguments...);
  };
  return with_handle(entry, raw, [&](const Handle& handle) {
    const Forward forward = std::cref(repeat);  // holds a reference without allocating
    return serve_or_forward(call, handle, Fallback(entry.routine, handle.maker, forward));
  });
}

// For a routine that is here only so that programs link. A cuBLAS does it better, if there is one.
template <class Call, class... Arguments>
cublasStatus_t submit_companion(Entry entry, cublasHandle_t raw, const Call& call, Arguments... arguments) {
  return with_handle(entry, raw, [&](const Handle& handle) {
    if (handle.maker != nullptr) return handle.maker->call(entry.routine, raw, arguments...);
    return serve(entry.routine, call, handle.own->state);
  });
}

}  // namespace tgblas::shim
