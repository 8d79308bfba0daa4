// From an exported routine to the code that serves, forwards or refuses its call.
#pragma once

#include <functional>
#include <type_traits>

#include "shim/fallback.hpp"
#include "shim/gemm_call.hpp"
#include "shim/gemv_call.hpp"
#include "shim/handle.hpp"

namespace tgblas::shim {

cublasStatus_t serve_or_forward(const GemmCall& call, const Handle& handle, const Fallback& fallback);

// Serves or forwards a GEMM that has passed its checks, and counts, traces and verifies it.
cublasStatus_t serve_checked(const Problem& problem, const HandleState& state, const Fallback& fallback);

// Enqueues a problem that has passed its checks, or settles the call in another way. Counts nothing as
// served.
Settled enqueue(const Problem& problem, const HandleState& state, const Fallback& fallback,
                const char** kernel_name = nullptr);

Preferences preferences_of(const HandleState& state);

// Of a GEMM's arguments, only C leads to something that may be written: T*, or T* const* for a batch.
template <class Argument>
Argument with_output(Argument argument, void* c) {
  using Element = std::remove_pointer_t<std::remove_pointer_t<Argument>>;
  if constexpr (std::is_pointer_v<Argument> && !std::is_const_v<Element>) {
    return static_cast<Argument>(c);
  } else {
    return argument;
  }
}

// For a GEMM. `arguments` are those that the routine was given after the handle.
template <class Call, class... Arguments>
cublasStatus_t submit(Entry entry, cublasHandle_t raw, const Call& call, Arguments... arguments) {
  const auto repeat = [&](const CublasLibrary& cublas) {
    return cublas.call(entry.routine, raw, arguments...);
  };
  const auto repeat_into = [&](const CublasLibrary& cublas, const Outputs& outputs) {
    return cublas.call(entry.routine, raw, with_output(arguments, outputs.c)...);
  };
  return with_handle(entry, raw, [&](const Handle& handle) {
    const Forward forward = std::cref(repeat);  // holds a reference without allocating
    const Rerun rerun = std::cref(repeat_into);
    return serve_or_forward(call, handle, Fallback(entry.routine, handle.maker, forward, &rerun));
  });
}

// For a routine that is here only so that programs link. A cuBLAS does it better, if there is one.
// But batch-invariant mode needs a gemv to give the bits of a GEMM's column.
template <class Call, class... Arguments>
cublasStatus_t submit_companion(Entry entry, cublasHandle_t raw, const Call& call, Arguments... arguments) {
  return with_handle(entry, raw, [&](const Handle& handle) {
    const auto repeat = [&](const CublasLibrary& cublas) {
      return cublas.call(entry.routine, raw, arguments...);
    };
    if constexpr (std::is_same_v<Call, GemvCall>) {
      if (settings().batch_invariant()) {
        const Forward forward = std::cref(repeat);
        return serve_or_forward(call, handle, Fallback(entry.routine, handle.maker, forward));
      }
    }
    if (handle.maker != nullptr) return repeat(*handle.maker);
    return serve(entry.routine, call, handle.own->state);
  });
}

}  // namespace tgblas::shim
