// The one place that decides whether a GEMM is served, forwarded or refused.
#pragma once

#include <functional>

#include "shim/gemm_call.hpp"
#include "shim/handle.hpp"

namespace tgblas::shim {

// Repeats the program's call, unchanged, to a cuBLAS.
using Forward = std::function<cublasStatus_t(const CublasLibrary&)>;

cublasStatus_t serve_or_forward(Routine routine, const Handle& handle, const GemmCall& call,
                                const Forward& forward);

// `arguments` are those that the routine was given after the handle.
template <class... Arguments>
cublasStatus_t submit(Entry entry, cublasHandle_t raw, const GemmCall& call, Arguments... arguments) {
  const auto forward = [&](const CublasLibrary& cublas) {
    return cublas.call(entry.routine, raw, arguments...);
  };
  return with_handle(entry, raw, [&](const Handle& handle) {
    // A std::function holds a reference without allocating.
    return serve_or_forward(entry.routine, handle, call, std::cref(forward));
  });
}

}  // namespace tgblas::shim
