// The getters and setters of a handle: ours answers for itself, and a real one's go to its maker.
#pragma once

#include "core/check.hpp"
#include "shim/handle.hpp"

namespace tgblas::shim {

inline Error null_result() {
  return broken_rule("the pointer for the result", "null", "point to a variable");
}

// `on_own` takes an OwnHandle& and returns a MaybeError. `arguments` are those after the handle.
template <class OnOwn, class... Arguments>
cublasStatus_t own_or_forward(Entry entry, cublasHandle_t raw, const OnOwn& on_own, Arguments... arguments) {
  return with_handle(entry, raw, [&](const Handle& handle) {
    if (handle.maker != nullptr) return handle.maker->call(entry.routine, raw, arguments...);
    const MaybeError error = on_own(*handle.own);
    return error ? refuse(entry.routine, *error) : CUBLAS_STATUS_SUCCESS;
  });
}

template <class Value, class Read>
cublasStatus_t get(Entry entry, cublasHandle_t handle, Value* result, const Read& read) {
  const auto on_own = [&](const OwnHandle& own) -> MaybeError {
    if (result == nullptr) return null_result();
    *result = read(own);
    return {};
  };
  return own_or_forward(entry, handle, on_own, result);
}

}  // namespace tgblas::shim
