#include "shim/gemv_call.hpp"

#include <utility>

#include "core/check.hpp"
#include "shim/submit.hpp"

namespace tgblas::shim {
namespace {

MaybeError check_shape(const GemvCall& call) {
  if (auto error = check_op("trans", call.trans)) return error;
  const Size m{"m", call.m};
  for (const Size size : {m, {"n", call.n}, {"batchCount", call.batch.count}}) {
    if (auto error = check_size(size)) return error;
    if (auto error = check_limit(size)) return error;
  }
  if (auto error = check_leading_dimension({"lda", call.lda}, m)) return error;
  if (call.incx == 0) return broken_rule("incx", "0", "not be zero");
  if (call.incy == 0) return broken_rule("incy", "0", "not be zero");
  return {};
}

// The pitch of a single line is never taken, so it may as well allow the widest loads.
std::int64_t pitch_of_one_line(std::int64_t length) { return ceil_div<std::int64_t>(length, 16) * 16; }

// As if both increments were 1.
Problem with_one_column(const GemvCall& call, const HandleState& state) {
  const auto [rows, inner] =
      call.trans == CUBLAS_OP_N ? std::pair(call.m, call.n) : std::pair(call.n, call.m);
  const GemmCall gemm{.transa = call.trans,
                      .m = rows,
                      .n = 1,
                      .k = inner,
                      .alpha = call.alpha,
                      .a = call.a,
                      .lda = call.lda,
                      .b = call.x,
                      .ldb = pitch_of_one_line(inner),
                      .beta = call.beta,
                      .c = call.y,
                      .ldc = pitch_of_one_line(rows),
                      .types = call.types,
                      .batch = call.batch};
  Problem problem = to_problem(gemm, state, /*allows_tf32=*/false).value();
  // Emulation never pays for one column, but in batch-invariant mode it must do as a GEMM's columns do.
  problem.may_emulate = problem.may_emulate && settings().batch_invariant();
  return problem;
}

// With a negative increment, the first element of a vector is the last in memory.
template <class Void>
void start_at(std::int64_t first, DataType type, bool pointer_arrays, Void*& data, Entries& entries) {
  if (pointer_arrays) {
    entries.offset = first;
  } else {
    data = reinterpret_cast<Void*>(reinterpret_cast<std::uintptr_t>(data) + first * size_of(type));
  }
}

// A vector with an increment is a matrix whose lines hold one element each.
Problem with_increments(Problem problem, std::int64_t incx, std::int64_t incy) {
  if (incx != 1) {
    problem.b.major = Major::congruous;
    problem.b.ld = incx;
  }
  if (incx < 0) {
    start_at((1 - problem.k) * incx, problem.input, problem.pointer_arrays, problem.b.data,
             problem.b.entries);
  }
  if (incy < 0) {
    start_at((1 - problem.m) * incy, problem.output, problem.pointer_arrays, problem.c, problem.c_entries);
  }
  if (incy != 1) {  // The lines of C are columns, so y must become a row: transpose the whole product.
    std::swap(problem.a, problem.b);
    std::swap(problem.m, problem.n);
    problem.ldc = incy;
  }
  return problem;
}

}  // namespace

cublasStatus_t serve(Routine routine, const GemvCall& call, const HandleState& state) {
  if (const auto error = check_shape(call)) return refuse(routine, *error);
  // Unlike a GEMM with k = 0, this does not even scale y.
  if (call.m == 0 || call.n == 0) return CUBLAS_STATUS_SUCCESS;

  const Problem problem = with_one_column(call, state);
  if (const auto error = check_pointers(problem, {"A", "x", "y"})) return refuse(routine, *error);
  return enqueue(with_increments(problem, call.incx, call.incy), state, Fallback(routine))
      .value_or(CUBLAS_STATUS_SUCCESS);
}

cublasStatus_t serve_or_forward(const GemvCall& call, const Handle& handle, const Fallback& fallback) {
  HandleState state;
  if (const Settled settled = fallback.find_state(handle, state)) return *settled;
  if (const auto error = check_shape(call)) return fallback.refusing(*error);
  if (call.m == 0 || call.n == 0) return CUBLAS_STATUS_SUCCESS;

  const Problem problem = with_one_column(call, state);
  if (const auto error = check_pointers(problem, {"A", "x", "y"})) return fallback.refusing(*error);
  return serve_checked(with_increments(problem, call.incx, call.incy), state, fallback);
}

}  // namespace tgblas::shim
