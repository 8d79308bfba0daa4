// The routines with which a program searches for an algo itself.
#include <atomic>
#include <string>

#include "core/check.hpp"
#include "shim/lt/algo.hpp"
#include "shim/lt/object_routine.hpp"

namespace tgblas::shim::lt {
namespace {

Error unserved_types() { return unserved("the types", {}, "be a set that tgblas serves").error(); }

MaybeError give_capability(const Algo& algo, int id, void* value, std::size_t bytes, std::size_t* written) {
  const auto give = [&](auto number) { return give_value(&number, sizeof number, value, bytes, written); };
  constexpr int pointer_arrays = 21, emulation = 22;  // newer than the oldest headers
  switch (id) {
    case CUBLASLT_ALGO_CAP_TILE_IDS:
    case CUBLASLT_ALGO_CAP_STAGES_IDS:
      if (written != nullptr) *written = 0;  // an empty list
      return {};
    case CUBLASLT_ALGO_CAP_SPLITK_SUPPORT:
    case CUBLASLT_ALGO_CAP_REDUCTION_SCHEME_MASK:
    case CUBLASLT_ALGO_CAP_CTA_SWIZZLING_SUPPORT:
    case CUBLASLT_ALGO_CAP_UPLO_SUPPORT:
    case CUBLASLT_ALGO_CAP_CUSTOM_OPTION_MAX:
    case CUBLASLT_ALGO_CAP_CUSTOM_MEMORY_ORDER:
    case CUBLASLT_ALGO_CAP_LD_NEGATIVE:
    case emulation:
      return give(0);
    case CUBLASLT_ALGO_CAP_STRIDED_BATCH_SUPPORT:
    case CUBLASLT_ALGO_CAP_OUT_OF_PLACE_RESULT_SUPPORT:
    case pointer_arrays:
    case CUBLASLT_ALGO_CAP_MIN_ALIGNMENT_A_BYTES:  // beyond that of an element
    case CUBLASLT_ALGO_CAP_MIN_ALIGNMENT_B_BYTES:
    case CUBLASLT_ALGO_CAP_MIN_ALIGNMENT_C_BYTES:
    case CUBLASLT_ALGO_CAP_MIN_ALIGNMENT_D_BYTES:
      return give(1);
    case CUBLASLT_ALGO_CAP_POINTER_MODE_MASK:
      return give(2 * CUBLASLT_POINTER_MODE_MASK_ALPHA_DEVICE_VECTOR_BETA_HOST - 1);
    case CUBLASLT_ALGO_CAP_EPILOGUE_MASK:
      return give(2 * CUBLASLT_EPILOGUE_BGRADB - 1);
    case CUBLASLT_ALGO_CAP_NUMERICAL_IMPL_FLAGS:
      return give(algo.numerics);
    default:
      return broken_rule("attr", std::to_string(id), "be a capability that tgblas knows");
  }
}

}  // namespace

std::uint64_t numerics_of(const Problem& problem) {
  constexpr std::uint64_t fma = CUBLASLT_NUMERICAL_IMPL_FLAGS_FMA;
  constexpr std::uint64_t f32_sums = CUBLASLT_NUMERICAL_IMPL_FLAGS_ACCUMULATOR_32F;
  const std::uint64_t hmma = problem.pedantic ? fma : CUBLASLT_NUMERICAL_IMPL_FLAGS_HMMA;
  if (problem.compute == Compute::f16)
    return hmma | CUBLASLT_NUMERICAL_IMPL_FLAGS_ACCUMULATOR_16F | CUBLASLT_NUMERICAL_IMPL_FLAGS_INPUT_16F;
  if (problem.compute == Compute::tf32) return hmma | f32_sums | CUBLASLT_NUMERICAL_IMPL_FLAGS_INPUT_TF32;
  if (problem.compute == Compute::i32)
    return CUBLASLT_NUMERICAL_IMPL_FLAGS_IMMA | CUBLASLT_NUMERICAL_IMPL_FLAGS_ACCUMULATOR_32I |
           CUBLASLT_NUMERICAL_IMPL_FLAGS_INPUT_8I;
  if (problem.compute == Compute::f64 || problem.compute == Compute::c64)
    return CUBLASLT_NUMERICAL_IMPL_FLAGS_DMMA | CUBLASLT_NUMERICAL_IMPL_FLAGS_ACCUMULATOR_64F |
           CUBLASLT_NUMERICAL_IMPL_FLAGS_INPUT_64F;
  if (problem.input == DataType::f16) return hmma | f32_sums | CUBLASLT_NUMERICAL_IMPL_FLAGS_INPUT_16F;
  if (problem.input == DataType::bf16) return hmma | f32_sums | CUBLASLT_NUMERICAL_IMPL_FLAGS_INPUT_16BF;
  return fma | f32_sums |
         (size_of(problem.input) <= 2 ? CUBLASLT_NUMERICAL_IMPL_FLAGS_INPUT_8I
                                      : CUBLASLT_NUMERICAL_IMPL_FLAGS_INPUT_32F);
}

MaybeError check_list(int requested, const void* list, int* count) {
  if (auto error = check_pointer("returnAlgoCount", count, 1)) return error;
  *count = 0;  // for programs that do not look at the status
  if (requested <= 0) return broken_rule("requestedAlgoCount", std::to_string(requested), "be at least 1");
  return check_pointer("the array for the results", list, 1);
}

extern "C" {

cublasStatus_t cublasLtMatmulAlgoGetIds(cublasLtHandle_t handle, cublasComputeType_t compute,
                                        cudaDataType_t scale, cudaDataType_t a, cudaDataType_t b,
                                        cudaDataType_t c, cudaDataType_t d, int requested, int* ids,
                                        int* count) {
  const Entry entry(Routine::cublasLtMatmulAlgoGetIds);
  return without_exceptions(entry.routine, [&] {
    const Route route(entry, handle);
    if (route.cublas() != nullptr)
      return route.cublas()->call(entry.routine, handle, compute, scale, a, b, c, d, requested, ids, count);
    if (!route.has_handle()) return route.refuse_handle();
    if (const auto error = check_list(requested, ids, count)) return refuse(entry.routine, *error);
    if (!problem_of_types(compute, scale, a, b, c, d)) return refuse(entry.routine, unserved_types());
    *ids = Algo::own_id;
    *count = 1;
    return CUBLAS_STATUS_SUCCESS;
  });
}

// A program that was tuned for cuBLAS names cuBLAS's ids. Without one, they all stand for our algo.
cublasStatus_t cublasLtMatmulAlgoInit(cublasLtHandle_t handle, cublasComputeType_t compute,
                                      cudaDataType_t scale, cudaDataType_t a, cudaDataType_t b,
                                      cudaDataType_t c, cudaDataType_t d, int id,
                                      cublasLtMatmulAlgo_t* algo) {
  const Entry entry(Routine::cublasLtMatmulAlgoInit);
  return without_exceptions(entry.routine, [&] {
    const Route route(entry, handle);
    if (route.cublas() != nullptr && id != Algo::own_id)
      return route.cublas()->call(entry.routine, handle, compute, scale, a, b, c, d, id, algo);
    if (!route.has_handle()) return route.refuse_handle();
    if (const auto error = check_pointer("algo", algo, 1)) return refuse(entry.routine, *error);
    if (const auto error = check_size({"algoId", id})) return refuse(entry.routine, *error);
    const std::optional<Problem> problem = problem_of_types(compute, scale, a, b, c, d);
    if (!problem) return refuse(entry.routine, unserved_types());
    store({.id = id, .numerics = numerics_of(*problem)}, *algo);
    return CUBLAS_STATUS_SUCCESS;
  });
}

cublasStatus_t cublasLtMatmulAlgoConfigSetAttribute(cublasLtMatmulAlgo_t* algo,
                                                    cublasLtMatmulAlgoConfigAttributes_t id,
                                                    const void* value, size_t bytes) {
  const auto on_own = [&]() -> MaybeError {
    if (id == CUBLASLT_ALGO_CONFIG_ID)
      return broken_rule("attr", "CUBLASLT_ALGO_CONFIG_ID", "be one that can be set");
    if (auto error = set_attribute(Kind::algo, algo, id, value, bytes)) return error;
    static constinit std::atomic_flag told;
    if (!told.test_and_set())
      report(name_of(Routine::cublasLtMatmulAlgoConfigSetAttribute),
             "tgblas chooses tiles, stages and splits itself, so these settings have no effect");
    return {};
  };
  return own_or_forward<Algo>(Routine::cublasLtMatmulAlgoConfigSetAttribute, algo, on_own, id, value, bytes);
}

cublasStatus_t cublasLtMatmulAlgoConfigGetAttribute(const cublasLtMatmulAlgo_t* algo,
                                                    cublasLtMatmulAlgoConfigAttributes_t id, void* value,
                                                    size_t bytes, size_t* written) {
  return get<Algo>(Routine::cublasLtMatmulAlgoConfigGetAttribute, algo, id, value, bytes, written);
}

cublasStatus_t cublasLtMatmulAlgoCapGetAttribute(const cublasLtMatmulAlgo_t* algo,
                                                 cublasLtMatmulAlgoCapAttributes_t id, void* value,
                                                 size_t bytes, size_t* written) {
  const auto on_own = [&] { return give_capability(*own_algo(algo), id, value, bytes, written); };
  return own_or_forward<Algo>(Routine::cublasLtMatmulAlgoCapGetAttribute, algo, on_own, id, value, bytes,
                              written);
}

}  // extern "C"
}  // namespace tgblas::shim::lt
