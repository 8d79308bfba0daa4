// The routines that make, destroy and configure a handle. A real handle's go to its maker.
#include <string>

#include "core/check.hpp"
#include "runtime/context.hpp"
#include "shim/handle.hpp"
#include "shim/handle_makers.hpp"
#include "shim/policy.hpp"

namespace tgblas::shim {
namespace {

Error null_result() { return broken_rule("the pointer for the result", "null", "point to a variable"); }

cublasStatus_t create_real(const CublasLibrary& cublas, cublasHandle_t* handle) {
  const cublasStatus_t status = cublas.call(Routine::cublasCreate_v2, handle);
  if (status == CUBLAS_STATUS_SUCCESS) {
    forget_maker(*handle);  // of an earlier handle at this address, destroyed out of our sight
    remember_maker(*handle, cublas);
  }
  return status;
}

cublasStatus_t create_own(cublasHandle_t* handle) {
  Context* context = nullptr;
  const auto fail = [](const std::string& cause) {
    return refuse(Routine::cublasCreate_v2, CUBLAS_STATUS_NOT_INITIALIZED,
                  cause + ", and the process has no cuBLAS to forward to");
  };
  if (const auto error = Context::current(context)) return fail(error->message);
  if (!has_code_for(context->device())) return fail(describe_missing_code(context->device()));
  *handle = reinterpret_cast<cublasHandle_t>(new OwnHandle{.sm_count = context->device().sm_count});
  return CUBLAS_STATUS_SUCCESS;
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

}  // namespace

extern "C" {

cublasStatus_t cublasCreate_v2(cublasHandle_t* handle) {
  const Entry entry(Routine::cublasCreate_v2);
  return without_exceptions(entry.routine, [&] {
    if (handle == nullptr) return refuse(entry.routine, null_result());
    const CublasLibrary* cublas = CublasLibrary::for_caller(entry.caller);
    return cublas != nullptr ? create_real(*cublas, handle) : create_own(handle);
  });
}

cublasStatus_t cublasDestroy_v2(cublasHandle_t handle) {
  return with_handle(Routine::cublasDestroy_v2, handle, [](const Handle& known) {
    if (known.own != nullptr) {
      delete known.own;
      return CUBLAS_STATUS_SUCCESS;
    }
    forget_maker(known.raw);
    return known.maker->call(Routine::cublasDestroy_v2, known.raw);
  });
}

// The handle may be null. Without a cuBLAS, the answer is the version of the headers that we implement.
cublasStatus_t cublasGetVersion_v2(cublasHandle_t handle, int* version) {
  const Entry entry(Routine::cublasGetVersion_v2);
  return without_exceptions(entry.routine, [&] {
    if (version == nullptr) return refuse(entry.routine, null_result());
    const CublasLibrary* cublas =
        handle != nullptr ? identify(handle, entry.caller).maker : CublasLibrary::for_caller(entry.caller);
    if (cublas != nullptr) return cublas->call(entry.routine, handle, version);
    *version = CUBLAS_VER_MAJOR * 10000 + CUBLAS_VER_MINOR * 100 + CUBLAS_VER_PATCH;
    return CUBLAS_STATUS_SUCCESS;
  });
}

cublasStatus_t cublasGetStream_v2(cublasHandle_t handle, cudaStream_t* stream) {
  return get(Routine::cublasGetStream_v2, handle, stream, [](auto& own) { return own.state.stream; });
}

cublasStatus_t cublasGetPointerMode_v2(cublasHandle_t handle, cublasPointerMode_t* mode) {
  return get(Routine::cublasGetPointerMode_v2, handle, mode,
             [](auto& own) { return own.state.pointer_mode; });
}

cublasStatus_t cublasGetMathMode(cublasHandle_t handle, cublasMath_t* mode) {
  return get(Routine::cublasGetMathMode, handle, mode, [](auto& own) { return own.state.math_mode; });
}

cublasStatus_t cublasGetAtomicsMode(cublasHandle_t handle, cublasAtomicsMode_t* mode) {
  return get(Routine::cublasGetAtomicsMode, handle, mode, [](auto& own) { return own.atomics_mode; });
}

cublasStatus_t cublasGetSmCountTarget(cublasHandle_t handle, int* target) {
  return get(Routine::cublasGetSmCountTarget, handle, target,
             [](auto& own) { return own.state.sm_count_target; });
}

cublasStatus_t cublasSetStream_v2(cublasHandle_t handle, cudaStream_t stream) {
  const auto set = [&](OwnHandle& own) -> MaybeError {
    own.state.stream = stream;
    return {};
  };
  return own_or_forward(Routine::cublasSetStream_v2, handle, set, stream);
}

// No kernel of ours needs scratch memory, so our own handle has no use for it.
cublasStatus_t cublasSetWorkspace_v2(cublasHandle_t handle, void* workspace, size_t bytes) {
  const auto ignore = [](OwnHandle&) { return MaybeError{}; };
  return own_or_forward(Routine::cublasSetWorkspace_v2, handle, ignore, workspace, bytes);
}

cublasStatus_t cublasSetPointerMode_v2(cublasHandle_t handle, cublasPointerMode_t mode) {
  const auto set = [&](OwnHandle& own) -> MaybeError {
    if (mode != CUBLAS_POINTER_MODE_HOST && mode != CUBLAS_POINTER_MODE_DEVICE) {
      return broken_rule("mode", std::to_string(mode),
                         "be CUBLAS_POINTER_MODE_HOST or CUBLAS_POINTER_MODE_DEVICE");
    }
    own.state.pointer_mode = mode;
    return {};
  };
  return own_or_forward(Routine::cublasSetPointerMode_v2, handle, set, mode);
}

// cuBLAS takes any value.
cublasStatus_t cublasSetMathMode(cublasHandle_t handle, cublasMath_t mode) {
  const auto set = [&](OwnHandle& own) -> MaybeError {
    own.state.math_mode = mode;
    return {};
  };
  return own_or_forward(Routine::cublasSetMathMode, handle, set, mode);
}

cublasStatus_t cublasSetAtomicsMode(cublasHandle_t handle, cublasAtomicsMode_t mode) {
  const auto set = [&](OwnHandle& own) -> MaybeError {
    if (mode != CUBLAS_ATOMICS_NOT_ALLOWED && mode != CUBLAS_ATOMICS_ALLOWED) {
      return broken_rule("mode", std::to_string(mode),
                         "be CUBLAS_ATOMICS_NOT_ALLOWED or CUBLAS_ATOMICS_ALLOWED");
    }
    own.atomics_mode = mode;
    return {};
  };
  return own_or_forward(Routine::cublasSetAtomicsMode, handle, set, mode);
}

cublasStatus_t cublasSetSmCountTarget(cublasHandle_t handle, int target) {
  const auto set = [&](OwnHandle& own) -> MaybeError {
    if (target < 0 || target > own.sm_count) {
      return broken_rule("smCountTarget", std::to_string(target),
                         "be from 0 to the number of SMs, " + std::to_string(own.sm_count));
    }
    own.state.sm_count_target = target;
    return {};
  };
  return own_or_forward(Routine::cublasSetSmCountTarget, handle, set, target);
}

}  // extern "C"
}  // namespace tgblas::shim
