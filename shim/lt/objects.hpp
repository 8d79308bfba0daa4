// cuBLASLt's descriptors, as plain data. Without a cuBLASLt, these are what the program holds: they fit
// the opaque structs and own nothing, so they may be copied or live on the stack. With one, the
// program's descriptors are read into them.
//
// The enums are held as integers, because a caller may set any value.
#pragma once

#include <cublasLt.h>

#include <cstdint>

#include "shim/lt/route.hpp"

namespace tgblas::shim::lt {

enum class Kind : std::uint8_t { operation, layout, preference, transform, emulation, algo };

constexpr std::uint64_t tag_of(Kind kind) { return object_tag + static_cast<std::uint64_t>(kind); }

// A cublasLtMatmulDesc_t.
struct Operation {
  static constexpr Kind kind = Kind::operation;
  std::uint64_t tag = tag_of(kind);

  std::int32_t compute_type = 0;
  std::int32_t scale_type = 0;
  std::int32_t pointer_mode = CUBLASLT_POINTER_MODE_HOST;
  std::int32_t transa = CUBLAS_OP_N;
  std::int32_t transb = CUBLAS_OP_N;
  std::int32_t epilogue = CUBLASLT_EPILOGUE_DEFAULT;
  void* bias = nullptr;
  std::int64_t bias_stride = 0;
  void* aux = nullptr;
  std::int64_t aux_ld = 0;
  std::int64_t aux_stride = 0;
  std::int64_t alpha_stride = 0;
  std::int32_t bias_type = -1;
  std::int32_t aux_type = -1;
  std::int32_t sm_count_target = 0;
  const void* emulation = nullptr;

  // Only read back. With any of these changed, tgblas does not serve the call.
  std::int32_t transc = CUBLAS_OP_N;
  std::int32_t fill_mode = CUBLAS_FILL_MODE_FULL;
  void *a_scale{}, *b_scale{}, *c_scale{}, *d_scale{}, *aux_scale{}, *d_out_scale{}, *d_amax{}, *aux_amax{};
  std::int32_t a_scale_mode{}, b_scale_mode{}, c_scale_mode{}, d_scale_mode{}, aux_scale_mode{},
      d_out_scale_mode{};
  std::int8_t fast_accumulation = 0;
};

struct Layout {
  static constexpr Kind kind = Kind::layout;
  std::uint64_t tag = tag_of(kind);

  std::int32_t type = 0;
  std::int32_t order = CUBLASLT_ORDER_COL;
  std::int64_t rows = 0;
  std::int64_t columns = 0;
  std::int64_t ld = 0;
  std::int32_t batch = 1;
  std::int32_t batch_mode = 0;  // 1 for pointer arrays
  std::int64_t stride = 0;
  std::int64_t plane_offset = 0;
};

struct Preference {
  static constexpr Kind kind = Kind::preference;
  std::uint64_t tag = tag_of(kind);

  std::uint32_t search_mode = CUBLASLT_SEARCH_BEST_FIT;
  std::uint32_t reductions = CUBLASLT_REDUCTION_SCHEME_MASK;
  std::uint64_t workspace_bytes = 0;
  std::uint32_t a_alignment = 256, b_alignment = 256, c_alignment = 256, d_alignment = 256;
  std::uint64_t implementations = ~std::uint64_t{0};
  float most_waves = 0;
};

struct TransformOperation {
  static constexpr Kind kind = Kind::transform;
  std::uint64_t tag = tag_of(kind);

  std::int32_t scale_type = 0;
  std::int32_t pointer_mode = CUBLASLT_POINTER_MODE_HOST;
  std::int32_t transa = CUBLAS_OP_N;
  std::int32_t transb = CUBLAS_OP_N;
};

// All but the last only allow less precision than tgblas keeps.
struct EmulationLimits {
  static constexpr Kind kind = Kind::emulation;
  std::uint64_t tag = tag_of(kind);

  std::int32_t strategy = 0;
  std::int32_t special_values = 0xffff;
  std::int32_t mantissa_control = 0;
  std::int32_t max_mantissa_bits = 0;
  std::int32_t mantissa_bit_offset = 0;
  int* mantissa_bits_used = nullptr;
};

// tgblas has one algo: it chooses the kernel when it sees the matrices.
struct Algo {
  static constexpr Kind kind = Kind::algo;
  static constexpr std::int32_t own_id = 7468;  // far from cuBLAS's, so that AlgoInit knows it again
  std::uint64_t tag = tag_of(kind);

  std::int32_t id = own_id;

  // Of the preference that the heuristic was given. They also bind a call that is forwarded.
  std::uint32_t reductions = Preference{}.reductions;
  std::uint64_t implementations = Preference{}.implementations;

  std::uint64_t numerics = 0;  // a cublasLtNumericalImplFlags_t

  // Only read back.
  std::uint32_t tile = 0;
  std::int32_t splits = 1;
  std::uint32_t reduction = CUBLASLT_REDUCTION_SCHEME_NONE;
  std::uint32_t swizzling = 0;
  std::uint32_t custom_option = 0;
  std::uint32_t stages = 0;
  std::uint16_t inner_shape = 0;
  std::uint16_t cluster_shape = 0;
};

static_assert(sizeof(Operation) <= sizeof(cublasLtMatmulDescOpaque_t));
static_assert(sizeof(Layout) <= sizeof(cublasLtMatrixLayoutOpaque_t));
static_assert(sizeof(Preference) <= sizeof(cublasLtMatmulPreferenceOpaque_t));
static_assert(sizeof(TransformOperation) <= sizeof(cublasLtMatrixTransformDescOpaque_t));
static_assert(sizeof(Algo) <= sizeof(cublasLtMatmulAlgo_t));

}  // namespace tgblas::shim::lt
