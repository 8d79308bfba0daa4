// What verification calls a mismatch, and that it keeps out of a capture.
#include "shim/observe/difference.hpp"

#include <cublas_v2.h>

#include <catch2/catch_test_macros.hpp>
#include <limits>
#include <vector>

#include "shim/observe/verification.hpp"
#include "stream_control.hpp"

namespace tgblas::shim {
namespace {

constexpr int k = 64;
constexpr float one = 1;

// Each element of a 2 x 1 C is the sum of k terms of size 1, whose signs alternate.
template <class T>
struct Cancelling {
  std::vector<T> a;
  std::vector<T> b;
  Problem problem;

  Cancelling(DataType type, T plus, T minus) : a(2 * k, plus), b(k, plus) {
    for (int inner = 0; inner < k; inner += 2) b[inner] = minus;
    problem.m = problem.ldc = 2;
    problem.n = 1;
    problem.k = k;
    problem.a = {.data = a.data(), .ld = 2};
    problem.b = {.data = b.data(), .ld = k, .major = Major::crosswise};
    problem.scalars = {&one, &one};
    problem.input = problem.output = type;
  }

  template <class Output>
  Difference between(Output ours, Output theirs) {
    std::vector<Output> our_c{{}, ours};
    const std::vector<Output> their_c{{}, theirs};
    problem.c = our_c.data();
    return worst_difference(problem, their_c.data(), nullptr);
  }
};

TEST_CASE("rounding is judged by the terms of a sum, and not by what is left of them") {
  Cancelling<float> gemm(DataType::f32, 1, -1);
  CHECK(gemm.between(0.0F, -0.0F).relative == 0);
  CHECK_FALSE(gemm.between(1e-6F, -1e-6F).is_mismatch);
  const Difference far = gemm.between(9e-3F, 0.0F);
  CHECK(far.is_mismatch);
  CHECK(far.at.row == 1);
  CHECK(std::abs(far.relative - 1e-3) < 1e-6);  // the terms' length is 8, and the largest partial sum 1

  gemm.problem.compute = Compute::tf32;
  CHECK_FALSE(gemm.between(9e-3F, 0.0F).is_mismatch);
  CHECK(gemm.between(1.0F, 0.0F).is_mismatch);
}

TEST_CASE("a 16-bit result may be a step off, but may not lack a term") {
  Cancelling<BFloat16> gemm(DataType::bf16, to_bfloat16(1), to_bfloat16(-1));
  CHECK_FALSE(gemm.between(to_bfloat16(1024), to_bfloat16(1032)).is_mismatch);
  CHECK(gemm.between(to_bfloat16(1), to_bfloat16(0)).is_mismatch);
}

TEST_CASE("NaNs match each other, and overflow matches the largest value") {
  Cancelling<Half> gemm(DataType::f16, to_half(1), to_half(-1));
  const Half infinity = to_half(std::numeric_limits<float>::infinity());
  CHECK_FALSE(gemm.between(Half{0x7fff}, Half{0x7e00}).is_mismatch);
  CHECK_FALSE(gemm.between(infinity, to_half(65504)).is_mismatch);
  CHECK(gemm.between(infinity, to_half(60000)).is_mismatch);
  CHECK(gemm.between(Half{0x7fff}, to_half(0)).is_mismatch);
}

TEST_CASE("integers must be equal") {
  Cancelling<std::int8_t> gemm(DataType::i8, 100, -100);
  const std::int32_t integer_one = 1;
  gemm.problem.output = DataType::i32;
  gemm.problem.compute = Compute::i32;
  gemm.problem.scalars = {&integer_one, &integer_one};
  CHECK(gemm.between(1'000'000'000, 1'000'000'001).is_mismatch);
}

TEST_CASE("a captured call is not run again, and keeps its turn") {
  Cancelling<float> gemm(DataType::f32, 1, -1);
  std::vector<float> c(2);
  gemm.problem.c = c.data();
  int reruns = 0;
  const Forward forward;
  const Rerun rerun = [&](const CublasLibrary& /*cublas*/, const Outputs& outputs) {
    reruns += outputs.c != c.data() ? 1 : 0;
    return CUBLAS_STATUS_SUCCESS;
  };
  const CublasLibrary cublas(nullptr);
  const Fallback fallback(Routine::cublasSgemm_v2, &cublas, forward, &rerun);
  const GemmRecord record = record_of(fallback.routine(), gemm.problem, 0);
  const auto call_often = [&] {
    for (int call = 0; call < 5; ++call) Verification(gemm.problem, record, &reruns, fallback).compare();
  };

  isa::sim::Graph graph({&reruns});  // Any address is a stream to the simulator.
  call_often();
  CHECK(reruns == 0);
  graph.end_capture();
  call_often();
  CHECK(reruns == 3);
}

}  // namespace
}  // namespace tgblas::shim
