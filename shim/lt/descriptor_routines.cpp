// The routines that make, destroy and configure descriptors: cuBLASLt's if the caller has one, or else ours.
#include <cstring>
#include <memory>
#include <string>

#include "shim/handle_property.hpp"
#include "shim/lt/object_routine.hpp"

namespace tgblas::shim::lt {
namespace {

// The exports are the same whichever headers tgblas is built with.
#if CUBLAS_VER_MAJOR * 100 + CUBLAS_VER_MINOR < 1301
using cublasLtEmulationDesc_t = cublasLtMatrixLayout_t;  // of the same size
using cublasLtEmulationDescAttributes_t = int;
#endif

template <class Raw, class Object, class... Arguments>
cublasStatus_t create(Entry entry, Raw** result, const Object& own, Arguments... arguments) noexcept {
  static_assert(sizeof(Object) <= sizeof(Raw));
  return without_exceptions(entry.routine, [&] {
    if (result == nullptr) return refuse(entry.routine, null_result());
    const Caller caller = caller_of(entry);
    if (caller.cublas == nullptr) {
      *result = std::make_unique<Raw>().release();  // in full, because the program may copy it
      std::memcpy(*result, &own, sizeof own);
      return CUBLAS_STATUS_SUCCESS;
    }
    const cublasStatus_t status = caller.cublas->call(entry.routine, result, arguments...);
    // With one library there is no doubt, and a program that keeps many descriptors would fill the table.
    if (status == CUBLAS_STATUS_SUCCESS && caller.has_choice) {
      forget_maker(*result);
      remember_maker(*result, *caller.cublas);
    }
    return status;
  });
}

template <class Raw, class Object, class... Arguments>
cublasStatus_t init(Entry entry, Raw* raw, std::size_t bytes, const Object& own,
                    Arguments... arguments) noexcept {
  return without_exceptions(entry.routine, [&] {
    if (const CublasLibrary* cublas = caller_of(entry).cublas)
      return cublas->call(entry.routine, raw, bytes, arguments...);
    if (raw == nullptr) return refuse(entry.routine, null_result());
    if (bytes < sizeof own) {
      return refuse(
          entry.routine, CUBLAS_STATUS_ALLOC_FAILED,
          broken_rule("size", std::to_string(bytes), "be at least " + std::to_string(sizeof own)).message);
    }
    std::memcpy(raw, &own, sizeof own);
    return CUBLAS_STATUS_SUCCESS;
  });
}

template <class Raw>
cublasStatus_t destroy(Entry entry, Raw* raw) noexcept {
  if (raw == nullptr || is_own(raw)) {
    delete raw;
    return CUBLAS_STATUS_SUCCESS;
  }
  return without_exceptions(entry.routine, [&] {
    const CublasLibrary* maker = maker_of(raw, caller_of(entry).cublas);
    if (maker == nullptr)
      return refuse(entry.routine, CUBLAS_STATUS_INVALID_VALUE,
                    "the descriptor must come from its Create routine");
    forget_maker(raw);
    return maker->call(entry.routine, raw);
  });
}

Layout own_layout(int type, std::uint64_t rows, std::uint64_t columns, std::int64_t ld) {
  return {.type = type,
          .rows = static_cast<std::int64_t>(rows),
          .columns = static_cast<std::int64_t>(columns),
          .ld = ld};
}

}  // namespace

extern "C" {

#define TGBLAS_DESCRIPTOR(name, Object, Id)                                                            \
  cublasStatus_t name##Destroy(name##_t raw) { return destroy(Routine::name##Destroy, raw); }          \
  cublasStatus_t name##SetAttribute(name##_t raw, Id id, const void* value, size_t bytes) {            \
    return set<Object>(Routine::name##SetAttribute, raw, id, value, bytes);                            \
  }                                                                                                    \
  cublasStatus_t name##GetAttribute(name##_t raw, Id id, void* value, size_t bytes, size_t* written) { \
    return get<Object>(Routine::name##GetAttribute, raw, id, value, bytes, written);                   \
  }

TGBLAS_DESCRIPTOR(cublasLtMatmulDesc, Operation, cublasLtMatmulDescAttributes_t)
TGBLAS_DESCRIPTOR(cublasLtMatrixLayout, Layout, cublasLtMatrixLayoutAttribute_t)
TGBLAS_DESCRIPTOR(cublasLtMatmulPreference, Preference, cublasLtMatmulPreferenceAttributes_t)
TGBLAS_DESCRIPTOR(cublasLtMatrixTransformDesc, TransformOperation, cublasLtMatrixTransformDescAttributes_t)
TGBLAS_DESCRIPTOR(cublasLtEmulationDesc, EmulationLimits, cublasLtEmulationDescAttributes_t)

cublasStatus_t cublasLtMatmulDescCreate(cublasLtMatmulDesc_t* result, cublasComputeType_t compute,
                                        cudaDataType_t scale) {
  return create(Routine::cublasLtMatmulDescCreate, result,
                Operation{.compute_type = compute, .scale_type = scale}, compute, scale);
}

cublasStatus_t cublasLtMatmulDescInit_internal(cublasLtMatmulDesc_t raw, size_t bytes,
                                               cublasComputeType_t compute, cudaDataType_t scale) {
  return init(Routine::cublasLtMatmulDescInit_internal, raw, bytes,
              Operation{.compute_type = compute, .scale_type = scale}, compute, scale);
}

cublasStatus_t cublasLtMatrixLayoutCreate(cublasLtMatrixLayout_t* result, cudaDataType type, uint64_t rows,
                                          uint64_t columns, int64_t ld) {
  return create(Routine::cublasLtMatrixLayoutCreate, result, own_layout(type, rows, columns, ld), type, rows,
                columns, ld);
}

cublasStatus_t cublasLtMatrixLayoutInit_internal(cublasLtMatrixLayout_t raw, size_t bytes, cudaDataType type,
                                                 uint64_t rows, uint64_t columns, int64_t ld) {
  return init(Routine::cublasLtMatrixLayoutInit_internal, raw, bytes, own_layout(type, rows, columns, ld),
              type, rows, columns, ld);
}

cublasStatus_t cublasLtMatmulPreferenceCreate(cublasLtMatmulPreference_t* result) {
  return create(Routine::cublasLtMatmulPreferenceCreate, result, Preference{});
}

cublasStatus_t cublasLtMatmulPreferenceInit_internal(cublasLtMatmulPreference_t raw, size_t bytes) {
  return init(Routine::cublasLtMatmulPreferenceInit_internal, raw, bytes, Preference{});
}

cublasStatus_t cublasLtMatrixTransformDescCreate(cublasLtMatrixTransformDesc_t* result, cudaDataType scale) {
  return create(Routine::cublasLtMatrixTransformDescCreate, result, TransformOperation{.scale_type = scale},
                scale);
}

cublasStatus_t cublasLtMatrixTransformDescInit_internal(cublasLtMatrixTransformDesc_t raw, size_t bytes,
                                                        cudaDataType scale) {
  return init(Routine::cublasLtMatrixTransformDescInit_internal, raw, bytes,
              TransformOperation{.scale_type = scale}, scale);
}

cublasStatus_t cublasLtEmulationDescCreate(cublasLtEmulationDesc_t* result) {
  return create(Routine::cublasLtEmulationDescCreate, result, EmulationLimits{});
}

cublasStatus_t cublasLtEmulationDescInit_internal(cublasLtEmulationDesc_t raw, size_t bytes) {
  return init(Routine::cublasLtEmulationDescInit_internal, raw, bytes, EmulationLimits{});
}

}  // extern "C"
}  // namespace tgblas::shim::lt
