// A GEMM in cuBLAS's vocabulary, and its translation to a Problem.
#pragma once

#include <cublas_v2.h>

#include <cstdint>
#include <optional>
#include <string>

#include "core/error.hpp"
#include "core/problem.hpp"
#include "shim/handle.hpp"

namespace tgblas::shim {

// Some routines name the types of the matrices, but fix the type of the scalars.
enum class ScalarKind : std::uint8_t { any, real, complex };

// The enums are held as int, because a caller may pass any.
struct GemmTypes {
  int a = 0;
  int b = 0;
  int c = 0;
  int compute = 0;
  ScalarKind scalars = ScalarKind::any;
};

// With pointer arrays, the matrix arguments are those arrays, and there are no strides.
struct Batch {
  std::int64_t count = 1;
  bool pointer_arrays = false;
  std::int64_t stride_a = 0;
  std::int64_t stride_b = 0;
  std::int64_t stride_c = 0;
  bool is_asked_for = false;  // by a batched routine, even for one entry
};

struct GemmCall {
  int transa = CUBLAS_OP_N;
  int transb = CUBLAS_OP_N;
  std::int64_t m = 0;
  std::int64_t n = 0;
  std::int64_t k = 0;
  const void* alpha = nullptr;
  const void* a = nullptr;
  std::int64_t lda = 0;
  const void* b = nullptr;
  std::int64_t ldb = 0;
  const void* beta = nullptr;
  void* c = nullptr;
  std::int64_t ldc = 0;
  GemmTypes types;
  Batch batch{};
  int algo = CUBLAS_GEMM_DEFAULT;
};

// Nothing if tgblas does not serve the types. The problem has yet to be checked.
std::optional<Problem> to_problem(const GemmCall& call, const HandleState& state, bool allows_tf32);

MaybeError check_op(const char* name, int op);

// The checks of the arguments that a Problem does not keep: the ops and the algorithm.
MaybeError check_enums(const GemmCall& call);

// cuBLAS's batched routines call an unknown compute type invalid, and its others unsupported.
MaybeError check_compute_type(const GemmCall& call);

std::string describe_unserved(const GemmTypes& types);

}  // namespace tgblas::shim
