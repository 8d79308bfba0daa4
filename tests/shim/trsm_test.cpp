// B is made from a known X, and the diagonal holds powers of two, so every step of a solve is exact.
#include <array>
#include <catch2/catch_test_macros.hpp>

#include "random_gemm.hpp"

namespace tgblas::test {
namespace {

struct Variant {
  cublasSideMode_t side;
  cublasFillMode_t uplo;
  cublasOperation_t trans;
  cublasDiagType_t diag;

  // Whether the routine may read this element of A.
  [[nodiscard]] bool stores(int row, int column) const {
    if (row == column) return diag == CUBLAS_DIAG_NON_UNIT;
    return (row > column) == (uplo == CUBLAS_FILL_MODE_LOWER);
  }

  // Of op(A).
  [[nodiscard]] Value element(const Matrices& a, int entry, int row, int column) const {
    if (trans != CUBLAS_OP_N) std::swap(row, column);
    if (stores(row, column)) return a.get(entry, row, column);
    return row == column ? 1 : 0;
  }
};

void fill_triangle(Dice& dice, const Variant& variant, Matrices& a, int entry, int order) {
  for (int row = 0; row < order; ++row) {
    for (int column = 0; column < order; ++column) {
      if (!variant.stores(row, column)) continue;
      a.set(entry, row, column,
            row == column ? std::array{-1, 2, 4}[dice.between(0, 2)] : dice.between(-2, 2));
    }
  }
}

template <class Routine>
void check_random_solve(Dice& dice, cudaDataType type, const Variant& variant, const Routine& routine) {
  const bool on_left = variant.side == CUBLAS_SIDE_LEFT;
  const int order = dice.extent(70);
  const int others = dice.between(1, 3);
  const int m = on_left ? order : others;
  const int n = on_left ? others : order;
  const int count = dice.between(1, 2);
  const double alpha = dice.one_in(8) ? 0 : std::array{1, -2}[dice.between(0, 1)];

  Matrices a(dice, type, {order, order, count, Spacing::scattered});
  Matrices b(dice, type, {m, n, count, Spacing::scattered});
  Matrices x = b;
  for (int entry = 0; entry < count; ++entry) {
    for (int index = 0; index < m * n; ++index)
      x.set(entry, index % m, index / m, alpha == 0 ? 0 : dice.value(type));
    if (alpha == 0) continue;  // A and B stay poisoned
    fill_triangle(dice, variant, a, entry, order);
    for (int index = 0; index < m * n; ++index) {
      const int row = index % m;
      const int column = index / m;
      Value sum = 0;
      for (int inner = 0; inner < order; ++inner) {
        sum += on_left ? variant.element(a, entry, row, inner) * x.get(entry, inner, column)
                       : x.get(entry, row, inner) * variant.element(a, entry, inner, column);
      }
      b.set(entry, row, column, sum / alpha);
    }
  }

  const ScopedHandle handle;
  cublasSetPointerMode(handle, dice.one_in(2) ? CUBLAS_POINTER_MODE_DEVICE : CUBLAS_POINTER_MODE_HOST);
  Buffer scalar(type, 1, alpha);
  CAPTURE(type, variant.side, variant.uplo, variant.trans, variant.diag, m, n, count, alpha);
  CHECK(routine(handle, variant.side, variant.uplo, variant.trans, variant.diag, m, n,
                AnyPointer{scalar.data()}, a.array(), a.ld(), b.array(), b.ld(),
                count) == CUBLAS_STATUS_SUCCESS);
  CHECK(b.first_difference(x) == -1);
}

TEST_CASE("trsmBatched solves for every side, fill, op and diagonal", "[every_chip]") {
  Dice dice;
  for (int index = 0; index < 2 * 2 * 2 * 3; ++index) {
    const Variant variant{.side = static_cast<cublasSideMode_t>(index % 2),
                          .uplo = static_cast<cublasFillMode_t>(index / 2 % 2),
                          .trans = static_cast<cublasOperation_t>(index / 8),
                          .diag = static_cast<cublasDiagType_t>(index / 4 % 2)};
    check_random_solve(dice, CUDA_R_32F, variant, cublasStrsmBatched);
    check_random_solve(dice, CUDA_R_32F, variant, cublasStrsmBatched_64);
    check_random_solve(dice, CUDA_R_64F, variant, cublasDtrsmBatched);
    check_random_solve(dice, CUDA_R_64F, variant, cublasDtrsmBatched_64);
  }
}

TEST_CASE("trsmBatched leaves B alone when there is nothing to solve, and when it refuses a call") {
  const ScopedHandle handle;
  const float three = 3;
  float value = 7;
  float* const pointer = &value;
  const auto solve = [&](cublasFillMode_t uplo, int m, int n, const float* alpha, int count) {
    return cublasStrsmBatched(handle, CUBLAS_SIDE_RIGHT, uplo, CUBLAS_OP_N, CUBLAS_DIAG_UNIT, m, n, alpha,
                              &pointer, 1, &pointer, 1, count);
  };
  CHECK(solve(CUBLAS_FILL_MODE_LOWER, 0, 1, &three, 1) == CUBLAS_STATUS_SUCCESS);
  CHECK(solve(CUBLAS_FILL_MODE_LOWER, 1, 1, &three, 0) == CUBLAS_STATUS_SUCCESS);
  CHECK(solve(CUBLAS_FILL_MODE_FULL, 1, 1, &three, 1) == CUBLAS_STATUS_INVALID_VALUE);
  CHECK(solve(CUBLAS_FILL_MODE_LOWER, 2, 1, &three, 1) == CUBLAS_STATUS_INVALID_VALUE);
  CHECK(solve(CUBLAS_FILL_MODE_LOWER, 1, 2, &three, 1) == CUBLAS_STATUS_INVALID_VALUE);
  CHECK(solve(CUBLAS_FILL_MODE_LOWER, 1, 1, nullptr, 1) == CUBLAS_STATUS_INVALID_VALUE);
  CHECK(solve(CUBLAS_FILL_MODE_LOWER, 1, 1, &three, -1) == CUBLAS_STATUS_INVALID_VALUE);
  CHECK(value == 7);
}

}  // namespace
}  // namespace tgblas::test
