// The routines that make, destroy and configure a handle. A real handle's go to its maker.
#include <cublasLt.h>
#include <cuda_runtime_api.h>

#include <array>
#include <string>

#include "core/check.hpp"
#include "kernels/trsm/trsm.hpp"
#include "runtime/context.hpp"
#include "shim/handle.hpp"
#include "shim/handle_makers.hpp"
#include "shim/handle_property.hpp"
#include "shim/lt/route.hpp"
#include "shim/policy.hpp"

namespace tgblas::shim {
namespace {

template <class Raw>
cublasStatus_t create_real(Routine routine, const CublasLibrary& cublas, Raw* handle) {
  const cublasStatus_t status = cublas.call(routine, handle);
  if (status == CUBLAS_STATUS_SUCCESS) {
    forget_maker(*handle);  // of an earlier handle at this address, destroyed out of our sight
    remember_maker(*handle, cublas);
  }
  return status;
}

template <class Raw>
cublasStatus_t create_own(Routine routine, Raw* handle) {
  Context* context = nullptr;
  const auto fail = [&](const std::string& cause) {
    return refuse(routine, CUBLAS_STATUS_NOT_INITIALIZED,
                  cause + ", and the process has no cuBLAS to forward to");
  };
  if (const auto error = Context::current(context)) return fail(error->message);
  if (!has_code_for(context->device())) return fail(describe_missing_code(context->device()));
  // The smallest kernel shows whether the driver takes this build's code.
  if (const auto error = load_trsm()) return fail(error->message);
  *handle = reinterpret_cast<Raw>(new OwnHandle{.sm_count = context->device().sm_count});
  return CUBLAS_STATUS_SUCCESS;
}

// Our own handle is the same for both parts, so either may be passed as cuBLASLt's.
template <class Raw>
cublasStatus_t create(Entry entry, Part part, Raw* handle) noexcept {
  return without_exceptions(entry.routine, [&] {
    if (handle == nullptr) return refuse(entry.routine, null_result());
    lt::notice_new_libraries();
    const CublasLibrary* cublas = CublasLibrary::for_caller(entry.caller, part);
    return cublas != nullptr ? create_real(entry.routine, *cublas, handle)
                             : create_own(entry.routine, handle);
  });
}

cublasStatus_t property(Entry entry, Part part, libraryPropertyType type, int* value) noexcept {
  return without_exceptions(entry.routine, [&] {
    if (value == nullptr) return refuse(entry.routine, null_result());
    const CublasLibrary* cublas =
        part == Part::lt ? lt::caller_of(entry).cublas : CublasLibrary::for_caller(entry.caller);
    if (cublas != nullptr) return cublas->call(entry.routine, type, value);
    if (type != MAJOR_VERSION && type != MINOR_VERSION && type != PATCH_LEVEL) {
      return refuse(entry.routine, broken_rule("type", std::to_string(type),
                                               "be MAJOR_VERSION, MINOR_VERSION or PATCH_LEVEL"));
    }
    *value = std::array{CUBLAS_VER_MAJOR, CUBLAS_VER_MINOR, CUBLAS_VER_PATCH}[type];
    return CUBLAS_STATUS_SUCCESS;
  });
}

constexpr int own_version = CUBLAS_VER_MAJOR * 10000 + CUBLAS_VER_MINOR * 100 + CUBLAS_VER_PATCH;

std::size_t lt_version(Entry entry, std::size_t own) noexcept {
  std::size_t version = own;
  without_exceptions(entry.routine, [&] {
    if (const CublasLibrary* cublas = lt::caller_of(entry).cublas) {
      if (auto* const ask = cublas->address<std::size_t()>(entry.routine)) version = ask();
    }
    return CUBLAS_STATUS_SUCCESS;
  });
  return version;
}

}  // namespace

extern "C" {

cublasStatus_t cublasCreate_v2(cublasHandle_t* handle) {
  return create(Routine::cublasCreate_v2, Part::blas, handle);
}

cublasStatus_t cublasLtCreate(cublasLtHandle_t* handle) {
  return create(Routine::cublasLtCreate, Part::lt, handle);
}

cublasStatus_t cublasLtDestroy(cublasLtHandle_t handle) {
  const Entry entry(Routine::cublasLtDestroy);
  return without_exceptions(entry.routine, [&] {
    if (handle == nullptr)
      return refuse(entry.routine, broken_rule("lightHandle", "null", "come from cublasLtCreate"));
    if (first_word(handle) == OwnHandle::own_tag) {
      delete reinterpret_cast<OwnHandle*>(handle);
      return CUBLAS_STATUS_SUCCESS;
    }
    const lt::Route route(entry, handle);
    if (route.cublas() == nullptr) return route.refuse_handle();
    forget_maker(handle);
    return route.cublas()->call(entry.routine, handle);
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
    *version = own_version;
    return CUBLAS_STATUS_SUCCESS;
  });
}

size_t cublasLtGetVersion() { return lt_version(Routine::cublasLtGetVersion, own_version); }
size_t cublasLtGetCudartVersion() { return lt_version(Routine::cublasLtGetCudartVersion, CUDART_VERSION); }

cublasStatus_t cublasGetProperty(libraryPropertyType type, int* value) {
  return property(Routine::cublasGetProperty, Part::blas, type, value);
}

cublasStatus_t cublasLtGetProperty(libraryPropertyType type, int* value) {
  return property(Routine::cublasLtGetProperty, Part::lt, type, value);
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
