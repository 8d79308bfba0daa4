// The routines that make, destroy and configure a handle. A real handle's go to its maker.
#include <array>
#include <string>

#include "core/check.hpp"
#include "kernels/trsm/trsm.hpp"
#include "runtime/context.hpp"
#include "shim/handle.hpp"
#include "shim/handle_makers.hpp"
#include "shim/handle_property.hpp"
#include "shim/policy.hpp"

namespace tgblas::shim {
namespace {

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
  // The smallest kernel shows whether the driver takes this build's code.
  if (const auto error = load_trsm()) return fail(error->message);
  *handle = reinterpret_cast<cublasHandle_t>(new OwnHandle{.sm_count = context->device().sm_count});
  return CUBLAS_STATUS_SUCCESS;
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

cublasStatus_t cublasGetProperty(libraryPropertyType type, int* value) {
  const Entry entry(Routine::cublasGetProperty);
  return without_exceptions(entry.routine, [&] {
    if (value == nullptr) return refuse(entry.routine, null_result());
    if (const auto* cublas = CublasLibrary::for_caller(entry.caller))
      return cublas->call(entry.routine, type, value);
    if (type != MAJOR_VERSION && type != MINOR_VERSION && type != PATCH_LEVEL) {
      return refuse(entry.routine, broken_rule("type", std::to_string(type),
                                               "be MAJOR_VERSION, MINOR_VERSION or PATCH_LEVEL"));
    }
    *value = std::array{CUBLAS_VER_MAJOR, CUBLAS_VER_MINOR, CUBLAS_VER_PATCH}[type];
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

// As in cuBLAS, this resets the workspace.
cublasStatus_t cublasSetStream_v2(cublasHandle_t handle, cudaStream_t stream) {
  return with_handle(Routine::cublasSetStream_v2, handle, [&](const Handle& known) {
    if (known.own != nullptr) {
      known.own->state.stream = stream;
      known.own->state.workspace = {};
      return CUBLAS_STATUS_SUCCESS;
    }
    remember_workspace(handle, {}, stream);
    return known.maker->call(Routine::cublasSetStream_v2, handle, stream);
  });
}

cublasStatus_t cublasSetWorkspace_v2(cublasHandle_t handle, void* workspace, size_t bytes) {
  return with_handle(Routine::cublasSetWorkspace_v2, handle, [&](const Handle& known) {
    if (known.own != nullptr) {
      known.own->state.workspace = aligned_part(workspace, bytes);
      return CUBLAS_STATUS_SUCCESS;
    }
    const cublasStatus_t status = known.maker->call(Routine::cublasSetWorkspace_v2, handle, workspace, bytes);
    cudaStream_t stream = nullptr;
    const bool accepted =
        status == CUBLAS_STATUS_SUCCESS &&
        known.maker->call(Routine::cublasGetStream_v2, handle, &stream) == CUBLAS_STATUS_SUCCESS;
    remember_workspace(handle, accepted ? aligned_part(workspace, bytes) : Workspace{}, stream);
    return status;
  });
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
