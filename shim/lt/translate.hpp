// A matmul in cuBLASLt's vocabulary, and its translation to a Problem.
#pragma once

#include "core/problem.hpp"
#include "shim/lt/attributes.hpp"

namespace tgblas::shim::lt {

// As the program passed them.
struct RawDescriptors {
  cublasLtMatmulDesc_t operation;
  cublasLtMatrixLayout_t a, b, c, d;

  [[nodiscard]] Route route(Entry entry, cublasLtHandle_t handle, const void* preference = nullptr) const {
    return {entry, handle, {operation, a, b, c, d, preference}};
  }
};

struct Descriptors {
  Descriptors(Reader& reader, const RawDescriptors& raw);

  Operation operation;
  Layout a, b, c, d;

  // Whether or not the layouts agree.
  [[nodiscard]] std::int64_t k() const { return operation.transa == CUBLAS_OP_N ? a.columns : a.rows; }
};

struct Pointers {
  const void* alpha;
  const void* a;
  const void* b;
  const void* beta;
  const void* c;
  void* d;
};

// Judges all but the pointers, which are left to check_pointers().
MaybeObstacle translate(const Descriptors& descriptors, const Pointers& pointers, Problem& problem);

// Sets those that the epilogue needs, and that are null.
void fill_in_epilogue_pointers(Operation& operation, void* stand_in);

// Only the types and the modes that follow from them. Nothing if tgblas does not serve them.
std::optional<Problem> problem_of_types(int compute, int scale, int a, int b, int c, int d);

// Makes a problem keep to what the heuristic was asked for. Sums are only ever added in the compute type.
inline void restrict_to(const Algo& algo, Problem& problem) {
  problem.keeps_k_whole = (algo.reductions & CUBLASLT_REDUCTION_SCHEME_COMPUTE_TYPE) == 0;
}

// What MatrixTransform shares.
std::optional<DataType> data_type_of(int code);
MaybeObstacle check_layout(const char* name, const Layout& layout, bool may_repeat_a_line = false);
MaybeObstacle check_transposition(const char* name, int op);

constexpr Interleave interleave_of(const Layout& layout) {
  if (layout.order == CUBLASLT_ORDER_COL32) return Interleave::col32;
  if (layout.order == CUBLASLT_ORDER_COL4_4R2_8C) return Interleave::col4_4r2_8c;
  return layout.order == CUBLASLT_ORDER_COL32_2R_4R4 ? Interleave::col32_2r_4r4 : Interleave::none;
}

}  // namespace tgblas::shim::lt
