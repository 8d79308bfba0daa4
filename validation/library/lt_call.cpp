#include "library/lt_call.hpp"

#include <cublasLt.h>

#include <initializer_list>
#include <memory>
#include <type_traits>
#include <vector>

// The library's function of this name, with the type that NVIDIA's header gives it.
#define LT(name) library_.function<decltype(cublasLt##name)>("cublasLt" #name)

namespace tgblas::validation {
namespace {

struct Refusal {
  cublasStatus_t status;
};

void require(cublasStatus_t status) {
  if (status != CUBLAS_STATUS_SUCCESS) throw Refusal{status};
}

template <typename Descriptor, typename Attribute, typename Value>
void set(cublasStatus_t (*setter)(Descriptor, Attribute, const void*, std::size_t), Descriptor descriptor,
         Attribute attribute, Value value) {
  require(setter(descriptor, attribute, &value, sizeof(value)));
}

std::uint32_t alignment_of(std::initializer_list<const void*> addresses) {
  std::uintptr_t bits = 256;
  for (const void* address : addresses) bits |= reinterpret_cast<std::uintptr_t>(address);
  return static_cast<std::uint32_t>(bits & -bits);
}

// The descriptors of one call. An attribute is set only where its default does not do.
class Descriptors {
 public:
  Descriptors(const SharedObject& library, const LtSetting& setting, const Call& call)
      : library_(library), setting_(setting), call_(call) {}

  cublasStatus_t matmul() {
    auto* const operation = matmul_operation();
    auto* const a = layout(lt_.a);
    auto* const b = layout(lt_.b);
    auto* const d = layout(lt_.result);
    auto* const c = pointers_.source != nullptr ? layout(lt_.source) : d;
    cublasLtMatmulHeuristicResult_t best{};
    if (!lt_.null_algo) {
      int found = 0;
      require(LT(MatmulAlgoGetHeuristic)(handle_, operation, a, b, c, d, preference(), 1, &best, &found));
      require(found == 0 ? CUBLAS_STATUS_NOT_SUPPORTED : best.state);
    }
    return LT(Matmul)(handle_, operation, alpha_, pointers_.a, a, pointers_.b, b, beta_, source_, c,
                      pointers_.c, d, lt_.null_algo ? nullptr : &best.algo, setting_.workspace,
                      setting_.workspace_bytes, stream_);
  }

  cublasStatus_t transform() {
    auto* const operation = made(LT(MatrixTransformDescCreate), LT(MatrixTransformDescDestroy), scale_type_);
    auto* const setter = LT(MatrixTransformDescSetAttribute);
    set(setter, operation, CUBLASLT_MATRIX_TRANSFORM_DESC_TRANSA, call_.groups.at(0).transa);
    set(setter, operation, CUBLASLT_MATRIX_TRANSFORM_DESC_POINTER_MODE, lt_.pointer_mode);
    auto* const a = layout(lt_.a);
    auto* const b = pointers_.source != nullptr ? layout(lt_.source) : nullptr;
    auto* const c = layout(lt_.result);
    return LT(MatrixTransform)(handle_, operation, alpha_, pointers_.a, a, beta_, pointers_.source, b,
                               pointers_.c, c, stream_);
  }

 private:
  template <typename Object, typename... Arguments>
  Object* made(cublasStatus_t (*create)(Object**, Arguments...), cublasStatus_t (*destroy)(Object*),
               std::type_identity_t<Arguments>... arguments) {
    Object* object = nullptr;
    require(create(&object, arguments...));
    owned_.emplace_back(object, destroy);
    return object;
  }

  cublasLtMatrixLayout_t layout(const LtLayout& matrix) {
    auto* const layout = made(LT(MatrixLayoutCreate), LT(MatrixLayoutDestroy),
                              static_cast<cudaDataType>(matrix.type), matrix.rows, matrix.columns, matrix.ld);
    auto* const setter = LT(MatrixLayoutSetAttribute);
    if (matrix.order != CUBLASLT_ORDER_COL) set(setter, layout, CUBLASLT_MATRIX_LAYOUT_ORDER, matrix.order);
    if (!batched_) return layout;
    set(setter, layout, CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT,
        static_cast<std::int32_t>(call_.groups.at(0).batch));
    if (call_.entry_point.takes_arrays()) {
      set(setter, layout, CUBLASLT_MATRIX_LAYOUT_BATCH_MODE,
          std::uint32_t{CUBLASLT_BATCH_MODE_POINTER_ARRAY});
    } else {
      set(setter, layout, CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET, matrix.stride);
    }
    return layout;
  }

  cublasLtMatmulDesc_t matmul_operation() {
    auto* const operation = made(LT(MatmulDescCreate), LT(MatmulDescDestroy),
                                 static_cast<cublasComputeType_t>(call_.compute_type), scale_type_);
    const auto set_if = [&](bool needed, cublasLtMatmulDescAttributes_t attribute, auto value) {
      if (needed) set(LT(MatmulDescSetAttribute), operation, attribute, value);
    };
    const bool has_bias = pointers_.bias != nullptr;
    const bool has_aux = pointers_.aux != nullptr;
    set_if(true, CUBLASLT_MATMUL_DESC_TRANSA, call_.groups.at(0).transa);
    set_if(true, CUBLASLT_MATMUL_DESC_TRANSB, call_.groups.at(0).transb);
    set_if(lt_.pointer_mode != CUBLASLT_POINTER_MODE_HOST, CUBLASLT_MATMUL_DESC_POINTER_MODE,
           lt_.pointer_mode);
    set_if(batched_ && lt_.alpha_stride != 0, CUBLASLT_MATMUL_DESC_ALPHA_VECTOR_BATCH_STRIDE,
           lt_.alpha_stride);
    set_if(lt_.epilogue != CUBLASLT_EPILOGUE_DEFAULT, CUBLASLT_MATMUL_DESC_EPILOGUE, lt_.epilogue);
    set_if(has_bias, CUBLASLT_MATMUL_DESC_BIAS_POINTER, pointers_.bias);
    set_if(has_bias && lt_.bias_type, CUBLASLT_MATMUL_DESC_BIAS_DATA_TYPE, lt_.bias_type.value_or(0));
    set_if(has_bias && batched_, CUBLASLT_MATMUL_DESC_BIAS_BATCH_STRIDE, lt_.bias_stride);
    set_if(has_aux, CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_POINTER, pointers_.aux);
    set_if(has_aux, CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_LD, lt_.aux_ld);
    set_if(has_aux && batched_, CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_BATCH_STRIDE, lt_.aux_stride);
    return operation;
  }

  // The heuristic sees no matrix's address. As in PyTorch, D's alignment also speaks for the bias.
  cublasLtMatmulPreference_t preference() {
    auto* const wishes = made(LT(MatmulPreferenceCreate), LT(MatmulPreferenceDestroy));
    auto* const setter = LT(MatmulPreferenceSetAttribute);
    set(setter, wishes, CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES, std::uint64_t{setting_.workspace_bytes});
    set(setter, wishes, CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_A_BYTES, alignment_of({pointers_.a}));
    set(setter, wishes, CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_B_BYTES, alignment_of({pointers_.b}));
    set(setter, wishes, CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_C_BYTES, alignment_of({source_}));
    set(setter, wishes, CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_D_BYTES,
        alignment_of({pointers_.c, pointers_.bias}));
    return wishes;
  }

  const SharedObject& library_;
  const LtSetting& setting_;
  const Call& call_;
  const LtArguments& lt_ = call_.lt;
  const Pointers& pointers_ = call_.pointers;
  std::vector<std::shared_ptr<void>> owned_;
  cublasLtHandle_t handle_ =
      lt_.own_handle ? made(LT(Create), LT(Destroy)) : reinterpret_cast<cublasLtHandle_t>(setting_.handle);
  cudaStream_t stream_ = static_cast<cudaStream_t>(setting_.stream);
  cudaDataType scale_type_ = static_cast<cudaDataType>(lt_.scale_type);
  bool batched_ = call_.entry_point.form != Form::single;
  const void* alpha_ = call_.host_alpha.empty() ? pointers_.alpha : call_.host_alpha.data();
  const void* beta_ = call_.host_beta.empty() ? pointers_.beta : call_.host_beta.data();
  const void* source_ = pointers_.source != nullptr ? pointers_.source : pointers_.c;
};

}  // namespace

cublasStatus_t make_lt_call(const SharedObject& library, const LtSetting& setting, const Call& call) {
  try {
    Descriptors descriptors(library, setting, call);
    return call.entry_point.routine == Routine::transform ? descriptors.transform() : descriptors.matmul();
  } catch (const Refusal& refusal) {
    return refusal.status;
  }
}

}  // namespace tgblas::validation
