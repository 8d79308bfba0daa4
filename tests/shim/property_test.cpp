// Random GEMMs through the ABI, on small integers so that there is exactly one right answer.
// The seed is Catch2's: --rng-seed tries others.
#include <algorithm>
#include <array>
#include <catch2/catch_get_random_seed.hpp>
#include <catch2/catch_test_macros.hpp>
#include <cmath>
#include <random>

#include "support.hpp"
#include "tgblas/tgblas.h"

namespace tgblas::test {
namespace {

struct Types {
  cudaDataType input;
  cudaDataType output;
  cublasComputeType_t compute;
};

constexpr std::array<Types, 14> served_types{{
    {CUDA_R_16F, CUDA_R_16F, CUBLAS_COMPUTE_16F},
    {CUDA_R_16F, CUDA_R_16F, CUBLAS_COMPUTE_32F},
    {CUDA_R_16F, CUDA_R_32F, CUBLAS_COMPUTE_32F},
    {CUDA_R_16BF, CUDA_R_16BF, CUBLAS_COMPUTE_32F},
    {CUDA_R_16BF, CUDA_R_32F, CUBLAS_COMPUTE_32F},
    {CUDA_R_32F, CUDA_R_32F, CUBLAS_COMPUTE_32F},
    {CUDA_R_32F, CUDA_R_32F, CUBLAS_COMPUTE_32F_FAST_TF32},
    {CUDA_R_64F, CUDA_R_64F, CUBLAS_COMPUTE_64F},
    {CUDA_R_8I, CUDA_R_32I, CUBLAS_COMPUTE_32I},
    {CUDA_R_16F, CUDA_R_16F, CUBLAS_COMPUTE_16F_PEDANTIC},
    {CUDA_R_16BF, CUDA_R_16BF, CUBLAS_COMPUTE_32F_PEDANTIC},
    {CUDA_R_32F, CUDA_R_32F, CUBLAS_COMPUTE_32F_PEDANTIC},
    {CUDA_R_64F, CUDA_R_64F, CUBLAS_COMPUTE_64F_PEDANTIC},
    {CUDA_R_8I, CUDA_R_32I, CUBLAS_COMPUTE_32I_PEDANTIC},
}};

class Dice {
 public:
  int between(int low, int high) { return low + static_cast<int>(engine_() % (high - low + 1)); }
  bool one_in(int chances) { return between(1, chances) == 1; }

  // Tiny, next to the edge of a tile, or anything.
  int extent() {
    if (one_in(4)) return between(1, 9);
    if (one_in(2)) return between(1, 160);
    const int edge = 8 << between(0, 4);
    return edge + between(-1, 1);
  }

 private:
  std::mt19937 engine_{Catch::getSeed()};
};

// Spoils any sum that it gets into.
double poison_for(cudaDataType type) { return type == CUDA_R_8I || type == CUDA_R_32I ? 99 : std::nan(""); }

struct Matrix {
  int rows;
  int columns;
  int ld;
  int offset_bytes;
  Buffer buffer;

  [[nodiscard]] double at(cublasOperation_t op, int row, int column) const {
    return buffer.get(op == CUBLAS_OP_N ? row + column * ld : column + row * ld);
  }
};

// All poison. The buffer ends with the last element.
Matrix lay_out(Dice& dice, cudaDataType type, cublasOperation_t op, int rows, int columns, bool aligned) {
  if (op != CUBLAS_OP_N) std::swap(rows, columns);
  const int ld = aligned ? (rows / 16 + 1) * 16 : std::max(rows, 1) + dice.between(0, 3);
  const int offset_bytes = aligned ? 0 : dice.between(0, 4) * bytes_of(type);
  const int count = rows * columns == 0 ? 0 : (columns - 1) * ld + rows;
  return {rows, columns, ld, offset_bytes, Buffer(type, count, poison_for(type), offset_bytes)};
}

void fill(Matrix& matrix, Dice& dice) {
  for (int column = 0; column < matrix.columns; ++column) {
    for (int row = 0; row < matrix.rows; ++row)
      matrix.buffer.set(row + column * matrix.ld, dice.between(-2, 2));
  }
}

std::vector<double> rows_of(const Matrix& matrix, cublasOperation_t op) {
  const int rows = op == CUBLAS_OP_N ? matrix.rows : matrix.columns;
  const int columns = matrix.rows + matrix.columns - rows;
  std::vector<double> values(rows * columns);
  for (int index = 0; index < rows * columns; ++index)
    values[index] = matrix.at(op, index / columns, index % columns);
  return values;
}

int first_difference(const Buffer& found, const Buffer& expected) {
  for (int index = 0; index < found.size(); ++index) {
    const bool both_nan = std::isnan(found.get(index)) && std::isnan(expected.get(index));
    if (found.get(index) != expected.get(index) && !both_nan) return index;
  }
  return -1;
}

void check_random_gemm(cublasHandle_t handle, const Types& types, Dice& dice) {
  const auto transa = static_cast<cublasOperation_t>(dice.one_in(2) ? 0 : dice.between(1, 2));
  const auto transb = static_cast<cublasOperation_t>(dice.one_in(2) ? 0 : dice.between(1, 2));
  const int m = dice.extent();
  const int n = dice.extent();
  const int k = dice.one_in(16) ? 0 : dice.extent();
  const int alpha = dice.one_in(2) ? 1 : dice.between(-2, 2);
  const int beta = dice.one_in(2) ? 0 : dice.between(-2, 2);
  const bool scalars_on_device = dice.one_in(3);
  const int sm_target = dice.between(0, 2);
  const bool aligned = dice.one_in(2);

  Matrix a = lay_out(dice, types.input, transa, m, k, aligned);
  Matrix b = lay_out(dice, types.input, transb, k, n, aligned);
  Matrix c = lay_out(dice, types.output, CUBLAS_OP_N, m, n, dice.one_in(2));
  // What a zero multiplies stays poisoned, because it must not be read.
  if (alpha != 0) fill(a, dice);
  if (alpha != 0) fill(b, dice);
  if (beta != 0) fill(c, dice);

  const std::vector<double> a_values = rows_of(a, transa);
  const std::vector<double> b_values = rows_of(b, transb);
  Buffer expected = c.buffer;
  for (int index = 0; index < m * n; ++index) {
    const int row = index % m;
    const int column = index / m;
    double value = beta != 0 ? beta * c.at(CUBLAS_OP_N, row, column) : 0;
    for (int inner = 0; inner < k && alpha != 0; ++inner) {
      value += alpha * a_values[row * k + inner] * b_values[inner * n + column];
    }
    expected.set(row + column * c.ld, value);
  }

  CAPTURE(types.input, types.output, types.compute, transa, transb, m, n, k, alpha, beta, scalars_on_device,
          sm_target, a.ld, b.ld, c.ld, a.offset_bytes, b.offset_bytes, c.offset_bytes);
  Buffer alpha_value(scalar_type_of(types.compute), 1, alpha);
  Buffer beta_value(scalar_type_of(types.compute), 1, beta);
  cublasSetPointerMode(handle, scalars_on_device ? CUBLAS_POINTER_MODE_DEVICE : CUBLAS_POINTER_MODE_HOST);
  cublasSetSmCountTarget(handle, sm_target);
  REQUIRE(cublasGemmEx(handle, transa, transb, m, n, k, alpha_value.data(), a.buffer.data(), types.input,
                       a.ld, b.buffer.data(), types.input, b.ld, beta_value.data(), c.buffer.data(),
                       types.output, c.ld, types.compute, CUBLAS_GEMM_DEFAULT) == CUBLAS_STATUS_SUCCESS);
  CAPTURE(tgblas_last_kernel());
  CHECK(first_difference(c.buffer, expected) == -1);
}

TEST_CASE("random GEMMs are exact, and touch nothing around C", "[every_chip]") {
  constexpr int rounds = 16;
  const ScopedHandle handle;
  Dice dice;
  for (int round = 0; round < rounds; ++round) {
    for (const Types& types : served_types) check_random_gemm(handle, types, dice);
  }
}

// With sizes, pitches and ops that all differ, so that no two arguments can be swapped unnoticed.
template <class Element, class Routine>
void check_typed_routine(Routine routine, cudaDataType type, cublasComputeType_t compute) {
  Dice dice;
  Matrix a = lay_out(dice, type, CUBLAS_OP_T, 5, 40, true);
  Matrix b = lay_out(dice, type, CUBLAS_OP_N, 40, 7, false);
  Matrix c = lay_out(dice, type, CUBLAS_OP_N, 5, 7, false);
  for (Matrix* matrix : {&a, &b, &c}) fill(*matrix, dice);
  Buffer alpha(type, 1, 2);
  Buffer beta(type, 1, -1);
  Buffer expected = c.buffer;

  const ScopedHandle handle;
  const auto typed = [](Buffer& buffer) { return static_cast<Element*>(buffer.data()); };
  REQUIRE(cublasGemmEx(handle, CUBLAS_OP_T, CUBLAS_OP_N, 5, 7, 40, alpha.data(), a.buffer.data(), type, a.ld,
                       b.buffer.data(), type, b.ld, beta.data(), expected.data(), type, c.ld, compute,
                       CUBLAS_GEMM_DEFAULT) == CUBLAS_STATUS_SUCCESS);
  REQUIRE(routine(handle, CUBLAS_OP_T, CUBLAS_OP_N, 5, 7, 40, typed(alpha), typed(a.buffer), a.ld,
                  typed(b.buffer), b.ld, typed(beta), typed(c.buffer), c.ld) == CUBLAS_STATUS_SUCCESS);
  CHECK(first_difference(c.buffer, expected) == -1);
}

TEST_CASE("the typed routines agree with cublasGemmEx", "[every_chip]") {
  check_typed_routine<__half>(cublasHgemm, CUDA_R_16F, CUBLAS_COMPUTE_16F);
  check_typed_routine<float>(cublasSgemm, CUDA_R_32F, CUBLAS_COMPUTE_32F);
  check_typed_routine<double>(cublasDgemm, CUDA_R_64F, CUBLAS_COMPUTE_64F);
}

}  // namespace
}  // namespace tgblas::test
