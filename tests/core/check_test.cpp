#include "core/check.hpp"

#include <array>
#include <catch2/catch_test_macros.hpp>

namespace tgblas {
namespace {

constexpr float zero = 0;
constexpr float one = 1;
std::array<float, 2> storage;  // checks follow no matrix pointer

Problem valid_problem() {
  return {.m = 3,
          .n = 5,
          .k = 7,
          .a = {storage.data(), 3, Major::congruous},
          .b = {storage.data(), 7, Major::crosswise},
          .c = storage.data(),
          .ldc = 3,
          .scalars = {&one, &zero},
          .input = DataType::f32,
          .output = DataType::f32};
}

std::string complaint_about(const Problem& problem) {
  const MaybeError error = check(problem);
  return error ? error->message : "";
}

TEST_CASE("a leading dimension covers a column of the matrix as it is stored") {
  Problem problem = valid_problem();
  CHECK(complaint_about(problem).empty());

  problem.a.major = Major::crosswise;
  CHECK(complaint_about(problem) == "lda = 3, but it must be at least max(1, k) = 7");
  problem.a.ld = 7;
  problem.b = {storage.data(), 4, Major::congruous};
  CHECK(complaint_about(problem) == "ldb = 4, but it must be at least max(1, n) = 5");
  problem.b.ld = 5;
  problem.ldc = 2;
  CHECK(complaint_about(problem) == "ldc = 2, but it must be at least max(1, m) = 3");
}

TEST_CASE("only a pointer that the GEMM would follow is checked") {
  Problem problem = valid_problem();
  problem.a.data = nullptr;
  CHECK(complaint_about(problem) == "A = null, but it must point to data");
  problem.scalars.alpha = &zero;
  CHECK(complaint_about(problem).empty());

  problem.c = nullptr;
  CHECK(complaint_about(problem) == "C = null, but it must point to data");
  problem.scalars.beta = &one;
  CHECK(complaint_about(problem).empty());
}

TEST_CASE("scalars on the device are checked but never read") {
  Problem problem = valid_problem();
  const auto* const unmapped = reinterpret_cast<const char*>(0x10);
  problem.scalars = {.alpha = unmapped, .beta = unmapped, .on_device = true};
  CHECK(complaint_about(problem).empty());
  CHECK(normalise(problem).value().k == 7);

  problem.scalars.beta = reinterpret_cast<const char*>(0x12);
  CHECK(complaint_about(problem) == "beta = 0x12, but it must be a multiple of the element size, 4");
}

TEST_CASE("a complex scalar is zero or one only if its imaginary part is zero") {
  const auto check_type = []<class T>(Compute compute, Complex<T> alpha) {
    Problem problem = valid_problem();
    Complex<T> beta{1, 1};
    problem.compute = compute;
    problem.scalars = {&alpha, &beta};
    CHECK(normalise(problem).value().k == 7);
    alpha.imaginary = 0;
    CHECK(normalise(problem).value().k == 0);
    beta.imaginary = 0;
    CHECK_FALSE(normalise(problem).has_value());
  };
  check_type(Compute::c32, Complex<float>{0, 1});
  check_type(Compute::c64, Complex<double>{0, 1});
}

TEST_CASE("normalising drops the work that cannot change C") {
  Problem problem = valid_problem();
  CHECK(normalise(problem).value().k == 7);
  problem.scalars.alpha = &zero;
  CHECK(normalise(problem).value().k == 0);
  problem.scalars.beta = &one;
  CHECK_FALSE(normalise(problem).has_value());

  problem = valid_problem();
  problem.n = 0;
  problem.scalars = {};
  CHECK_FALSE(normalise(problem).has_value());
}

TEST_CASE("a batch may be empty, but not negative") {
  Problem problem = valid_problem();
  problem.batch = -1;
  CHECK(complaint_about(problem) == "batchCount = -1, but it must not be negative");
  problem.batch = 0;
  problem.c = nullptr;
  CHECK(complaint_about(problem).empty());
  CHECK_FALSE(normalise(problem).has_value());
}

TEST_CASE("a pointer array is aligned as pointers are, and a complex matrix as whole elements") {
  Problem problem = valid_problem();
  const Complex<double> scalar{0, 1};
  problem.scalars = {&scalar, &scalar};
  problem.input = problem.output = DataType::c64;
  problem.compute = Compute::c64;
  problem.a.data = problem.b.data = problem.c = reinterpret_cast<void*>(0x18);
  CHECK(complaint_about(problem) == "A = 0x18, but it must be a multiple of the element size, 16");
  problem.pointer_arrays = true;
  CHECK(complaint_about(problem).empty());
  CHECK(normalise(problem).value().k == 7);
  problem.c = reinterpret_cast<void*>(0x1c);
  CHECK(complaint_about(problem) == "C = 0x1c, but it must be a multiple of the element size, 8");
}

TEST_CASE("a fusion can leave work where a plain GEMM has none") {
  Problem problem = valid_problem();
  problem.scalars = {&zero, &one};
  problem.fusion.source = {storage.data(), 3};
  CHECK_FALSE(normalise(problem).has_value());
  const auto work_with = [&](const Fusion& fusion) {
    problem.fusion = fusion;
    CHECK(complaint_about(problem).empty());
    return normalise(problem).value();
  };
  const Companion other{&storage[1], 3};
  CHECK(work_with({.source = other}).k == 0);
  CHECK(work_with({.bias = other}).k == 0);
  CHECK(work_with({.activation = Activation::relu}).k == 0);
  CHECK(work_with({.betas = other}).k == 0);
  CHECK(work_with({.alphas = other}).k == 7);
  CHECK(work_with({.bias = other, .bias_gradient = BiasGradient::of_a}).k == 7);

  problem.scalars = {&one, &zero};
  CHECK(work_with({.source = other}).fusion == Fusion{});
}

TEST_CASE("a fusion's companions are checked") {
  const auto complaint_with = [](const Fusion& fusion, DataType output = DataType::f32) {
    Problem problem = valid_problem();
    problem.batch = 2;
    problem.output = output;
    problem.fusion = fusion;
    return complaint_about(problem);
  };
  using enum Activation;
  void* const data = storage.data();
  CHECK(complaint_with({.activation = gelu_backward}) == "aux = null, but it must point to data");
  CHECK(complaint_with({.aux = {data, 2}, .activation = gelu}) ==
        "aux ld = 2, but it must be at least max(1, m) = 3");
  CHECK(complaint_with({.aux = {data, 8, 44}, .activation = relu}) ==
        "aux stride = 44, but it must be a multiple of 8");
  CHECK(complaint_with({.bias_gradient = BiasGradient::of_c}) == "bias = null, but it must point to data");
  CHECK(complaint_with({.bias = {data, 0, 4}, .bias_gradient = BiasGradient::of_b}) ==
        "bias stride = 4, but it must be at least 5 for a batch's gradients");
  CHECK(complaint_with({.bias = {data}, .bias_type = DataType::f64}) ==
        "a C of type f32 takes no bias of type f64");
  CHECK(complaint_with({.activation = relu}, DataType::i32) == "a C of type i32 takes no bias or activation");
}

TEST_CASE("a row of neighbouring elements becomes crosswise and aligned, and a strided one stays") {
  Problem problem{.m = 1,
                  .n = 1,
                  .k = 1001,
                  .a = {nullptr, 1, Major::congruous},
                  .b = {nullptr, 2, Major::congruous},
                  .scalars = {}};
  straighten_vectors(problem);
  CHECK(problem.a == Operand{nullptr, 1024, Major::crosswise});
  CHECK(problem.b == Operand{nullptr, 2, Major::congruous});

  problem.m = 2;
  problem.a.ld = 1001;
  problem.b = {nullptr, 1001, Major::crosswise};
  straighten_vectors(problem);
  CHECK(problem.a.ld == 1001);
  CHECK(problem.b.ld == 1024);
}

TEST_CASE("C outgrows the cache by its bytes, over the whole batch") {
  Problem problem = valid_problem();
  problem.m = 4096;
  problem.n = 2048;
  CHECK_FALSE(outgrows_cache(problem));
  problem.batch = 2;
  CHECK(outgrows_cache(problem));
  problem.output = DataType::f16;
  CHECK_FALSE(outgrows_cache(problem));
  problem.m = problem.n = problem.batch = 0x7fffffff;
  CHECK(outgrows_cache(problem));
}

TEST_CASE("the kernels index sizes up to INT_MAX") {
  for (const auto size : {&Problem::m, &Problem::n, &Problem::k, &Problem::batch}) {
    Problem problem = valid_problem();
    problem.*size = 0x7fffffff;
    CHECK_FALSE(check_limits(problem).has_value());
    problem.*size += 1;
    CHECK(check_limits(problem).value().kind == ErrorKind::not_supported);
  }
}

}  // namespace
}  // namespace tgblas
