#include "shim/trsm_call.hpp"

#include <string>
#include <utility>

#include "core/check.hpp"
#include "kernels/trsm/trsm.hpp"
#include "shim/fallback.hpp"
#include "shim/gemm_call.hpp"

namespace tgblas::shim {
namespace {

MaybeError check_binary(const char* name, int value, const char* rule) {
  if (value == 0 || value == 1) return {};
  return broken_rule(name, std::to_string(value), rule);
}

MaybeError check_shape(const TrsmCall& call) {
  if (auto error = check_binary("side", call.side, "be CUBLAS_SIDE_LEFT or CUBLAS_SIDE_RIGHT")) return error;
  if (auto error = check_binary("uplo", call.uplo, "be CUBLAS_FILL_MODE_LOWER or CUBLAS_FILL_MODE_UPPER"))
    return error;
  if (auto error = check_op("trans", call.trans)) return error;
  if (auto error = check_binary("diag", call.diag, "be CUBLAS_DIAG_NON_UNIT or CUBLAS_DIAG_UNIT"))
    return error;
  const Size m{"m", call.m};
  const Size n{"n", call.n};
  for (const Size size : {m, n, {"batchCount", call.batch}}) {
    if (auto error = check_size(size)) return error;
    if (auto error = check_limit(size)) return error;
  }
  if (auto error = check_leading_dimension({"lda", call.lda}, call.side == CUBLAS_SIDE_LEFT ? m : n))
    return error;
  return check_leading_dimension({"ldb", call.ldb}, m);
}

MaybeError check_pointers(const TrsmCall& call, bool alpha_on_device) {
  if (auto error = check_pointer("alpha", call.alpha, alpha_on_device ? size_of(call.type) : 1)) return error;
  if (alpha_on_device || read_scalar(call.alpha, call.type).real != 0) {
    if (auto error = check_pointer("A", call.a, bytes_of<void*>)) return error;
  }
  return check_pointer("B", call.b, bytes_of<void*>);
}

TriangularSolve to_solve(const TrsmCall& call, bool alpha_on_device) {
  TriangularSolve solve{
      .type = call.type,
      .rows = call.m,
      .columns = call.n,
      .batch = call.batch,
      .lower = {.pointers = static_cast<const void* const*>(call.a), .row_step = 1, .column_step = call.lda},
      .unit_diagonal = call.diag == CUBLAS_DIAG_UNIT,
      .b = {.pointers = static_cast<const void* const*>(call.b), .row_step = 1, .column_step = call.ldb},
      .host_alpha = alpha_on_device ? 0 : read_scalar(call.alpha, call.type).real,
      .device_alpha = alpha_on_device ? call.alpha : nullptr};

  // X op(A) = B is the transpose of a problem with A on the left.
  const bool on_right = call.side == CUBLAS_SIDE_RIGHT;
  if (on_right) {
    std::swap(solve.rows, solve.columns);
    std::swap(solve.b.row_step, solve.b.column_step);
  }
  const bool transposed = (call.trans != CUBLAS_OP_N) != on_right;
  if (transposed) std::swap(solve.lower.row_step, solve.lower.column_step);

  // An upper triangle is a lower one when the unknowns are taken last to first.
  if ((call.uplo == CUBLAS_FILL_MODE_UPPER) != transposed) {
    solve.lower.start = (solve.rows - 1) * (call.lda + 1);
    solve.lower.row_step *= -1;
    solve.lower.column_step *= -1;
    solve.b.start = (solve.rows - 1) * solve.b.row_step;
    solve.b.row_step *= -1;
  }
  return solve;
}

}  // namespace

cublasStatus_t serve(Routine routine, const TrsmCall& call, const HandleState& state) {
  if (const auto error = check_shape(call)) return refuse(routine, *error);
  if (call.m == 0 || call.n == 0 || call.batch == 0) return CUBLAS_STATUS_SUCCESS;
  const bool alpha_on_device = state.pointer_mode == CUBLAS_POINTER_MODE_DEVICE;
  if (const auto error = check_pointers(call, alpha_on_device)) return refuse(routine, *error);

  Context* context = nullptr;
  if (const Settled settled = Fallback(routine).find_context(context)) return *settled;
  const MaybeError error = launch_trsm(to_solve(call, alpha_on_device), state.stream);
  return error ? refuse(routine, *error) : CUBLAS_STATUS_SUCCESS;
}

}  // namespace tgblas::shim
