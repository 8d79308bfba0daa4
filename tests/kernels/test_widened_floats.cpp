// The c32 rows that multiply doubles, on values that small integers do not try.
#include <catch2/catch_test_macros.hpp>
#include <cmath>
#include <limits>
#include <vector>

#include "control.hpp"
#include "exact_gemm.hpp"
#include "select/candidates.hpp"

namespace tgblas::test {
namespace {

using Value = Complex<double>;
using Line = std::vector<Value>;

// The products of two rows of A with one column of B.
std::array<Value, 2> products(const Kernel& kernel, const std::array<Line, 2>& rows, const Line& column) {
  constexpr DataType c32 = DataType::c32;
  constexpr int ld = 8;
  const auto k = static_cast<int>(column.size());
  GuardedMatrix a(c32, ld * ld, 16);
  GuardedMatrix b(c32, ld * ld, 16);
  GuardedMatrix c(c32, 2, 16);
  const auto put = [&](GuardedMatrix& matrix, Major major, int row, const Line& line) {
    for (int i = 0; i < k; ++i) {
      const PitchLinear at = pitch_linear(major, row, i);
      matrix.set(at.strided * ld + at.contiguous, line.at(i).real, line.at(i).imaginary);
    }
  };
  put(a, kernel.config.a, 0, rows[0]);
  put(a, kernel.config.a, 1, rows[1]);
  put(b, kernel.config.b, 0, column);

  const Complex<float> one{1, 0};
  const Complex<float> zero{};
  const Problem problem{.m = 2,
                        .n = 1,
                        .k = k,
                        .a = {a.data(), ld, kernel.config.a},
                        .b = {b.data(), ld, kernel.config.b},
                        .c = c.data(),
                        .ldc = 2,
                        .scalars = {&one, &zero},
                        .input = c32,
                        .output = c32,
                        .compute = Compute::c32};
  REQUIRE(accepts(kernel, problem));
  REQUIRE_FALSE(isa::allow_shared_bytes(kernel.entry(), kernel.shared_bytes));
  REQUIRE_FALSE(kernel.launch(kernel, problem, {.cluster = {}, .blocks = 1}, nullptr));
  return {c.take(0), c.take(1)};
}

}  // namespace

TEST_CASE("c32 rows on tensor cores widen every float exactly, and round a sum once", "[mma_sync]") {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  const isa::sim::ScopedSettings chip({.arch = 90});
  int rows = 0;
  for (const Kernel& kernel : kernel_table()) {
    if (kernel.config.family != Family::mma_sync || kernel.config.input != DataType::c32) continue;
    ++rows;
    INFO(kernel.name);

    // In floats, the first would lose its ones and the second would overflow.
    const auto cancelling = products(
        kernel, {Line{{0x1p30, 0}, {1, 1}, {-0x1p30, 0}}, {{0x1p127, 0}, {0, 0x1p100}, {-0x1p127, 0}}},
        {{4, 4}, {3, 2}, {4, 4}});
    CHECK(cancelling == std::array{Value{1, 5}, Value{-0x2p100, 0x3p100}});

    const auto subnormal = products(kernel, {Line{{0x1p-149, 0}}, {{0, 0x3p-149}}}, {{0x1p100, 1}});
    CHECK(subnormal == std::array{Value{0x1p-49, 0x1p-149}, Value{-0x3p-149, 0x3p-49}});

    for (const double special : {infinity, std::nan("")}) {
      const auto [touched, other] = products(kernel, {Line{{special, 0}}, {{1, 2}}}, {{3, 4}});
      CHECK_FALSE(std::isfinite(touched.real));
      CHECK_FALSE(std::isfinite(touched.imaginary));
      CHECK(other == Value{-5, 10});
    }
  }
  CHECK(rows > 0);
}

}  // namespace tgblas::test
