// The orders in which a matrix can lie, in matmuls and in MatrixTransform.
#include <algorithm>
#include <array>
#include <cmath>

#include "lt_support.hpp"
#include "tgblas/tgblas.h"

namespace tgblas::test {
namespace {

constexpr auto ok = CUBLAS_STATUS_SUCCESS;

cublasLtOrder_t any_order(Dice& dice, int last) {
  return static_cast<cublasLtOrder_t>(dice.between(0, last));
}

LtCase interleaved(cublasLtOrder_t b_order, int m, int n, int k) {
  return {.input = CUDA_R_8I,
          .output = CUDA_R_32I,
          .compute = CUBLAS_COMPUTE_32I,
          .m = m,
          .n = n,
          .k = k,
          .transb = CUBLAS_OP_T,
          .a_order = CUBLASLT_ORDER_COL32,
          .b_order = b_order,
          .d_order = CUBLASLT_ORDER_COL32};
}

class Transformer {
 public:
  Transformer(cudaDataType scale, Value alpha, Value beta) : alpha_(scale, 1, alpha), beta_(scale, 1, beta) {
    REQUIRE(cublasLtMatrixTransformDescInit(&desc_, scale) == ok);
  }

  void set(cublasLtMatrixTransformDescAttributes_t id, int value) {
    REQUIRE(cublasLtMatrixTransformDescSetAttribute(&desc_, id, &value, sizeof value) == ok);
  }

  cublasStatus_t run(LtMatrix& a, LtMatrix* b, LtMatrix& c) {
    return cublasLtMatrixTransform(handle_.get(), &desc_, alpha_.data(), a.data(), &a.layout, beta_.data(),
                                   b != nullptr ? b->data() : nullptr, b != nullptr ? &b->layout : nullptr,
                                   c.data(), &c.layout, nullptr);
  }

 private:
  LtHandle handle_ = make_lt_handle();
  cublasLtMatrixTransformDescOpaque_t desc_{};
  Buffer alpha_, beta_;
};

TEST_CASE("a matmul takes every op, and column or row order for each matrix", "[lt][every_chip]") {
  const LtHandle handle = make_lt_handle();
  constexpr std::array<LtCase, 6> types{{{CUDA_R_16F, CUDA_R_16F},
                                         {CUDA_R_16BF, CUDA_R_32F},
                                         {CUDA_R_32F, CUDA_R_32F},
                                         {CUDA_R_64F, CUDA_R_64F, CUBLAS_COMPUTE_64F},
                                         {CUDA_R_8I, CUDA_R_32I, CUBLAS_COMPUTE_32I},
                                         {CUDA_C_32F, CUDA_C_32F}}};
  Dice dice;
  for (int round = 0; round < 48; ++round) {
    LtCase spec = types.at(round / 8);
    spec.a_order = static_cast<cublasLtOrder_t>(round % 2);
    spec.b_order = static_cast<cublasLtOrder_t>(round / 2 % 2);
    spec.d_order = static_cast<cublasLtOrder_t>(round / 4 % 2);
    spec.m = dice.extent(70);
    spec.n = dice.extent(70);
    spec.k = dice.extent(70);
    spec.transa = dice.op();
    spec.transb = dice.op();
    spec.batch = dice.between(1, 2);
    spec.shares_b = dice.one_in(2);
    CAPTURE(round, spec.m, spec.n, spec.k, spec.transa, spec.transb, spec.batch);
    LtMatmul matmul(dice, spec);
    set(matmul.desc, CUBLASLT_MATMUL_DESC_POINTER_MODE, dice.between(0, 1));
    REQUIRE(matmul.run(handle.get()) == ok);
    matmul.check_plain_result();
  }
}

TEST_CASE("int8 is multiplied in the interleaved orders, at every edge and with no scratch",
          "[lt][every_chip]") {
  const LtHandle handle = make_lt_handle();
  const ScopedSetting no_scratch("TGBLAS_SCRATCH_MIB", "0");
  Dice dice;
  for (const cublasLtOrder_t order :
       {CUBLASLT_ORDER_COL32, CUBLASLT_ORDER_COL4_4R2_8C, CUBLASLT_ORDER_COL32_2R_4R4}) {
    for (const auto [m, n, k] :
         {std::array{1, 1, 1}, {4, 4, 4}, {130, 37, 67}, {9, 133, 64}, {33, 40, 350}, {5, 3, 0}}) {
      CAPTURE(order, m, n, k);
      LtCase spec = interleaved(order, m, n, k);
      spec.batch = m == 4 ? 3 : 1;
      LtMatmul matmul(dice, spec);
      REQUIRE(matmul.ask(handle.get()) == ok);
      REQUIRE(matmul.run(handle.get(), &matmul.found.algo) == ok);
      CHECK(std::string(tgblas_last_kernel()).find("_interleaved") != std::string::npos);
      matmul.check_plain_result();
    }
  }
}

TEST_CASE("an int8 D takes an alpha for each row, a bias and ReLU, and saturates", "[lt][every_chip]") {
  const LtHandle handle = make_lt_handle();
  Dice dice;
  for (const bool is_interleaved : {false, true}) {
    LtCase spec = interleaved(CUBLASLT_ORDER_COL32_2R_4R4, 37, 35, 50);
    spec.output = CUDA_R_8I;
    if (!is_interleaved) spec.a_order = spec.b_order = spec.d_order = CUBLASLT_ORDER_COL;
    LtMatmul matmul(dice, spec);
    matmul.alpha = Buffer(CUDA_R_32F, spec.m, 0);
    Buffer bias = matmul.alpha;
    for (int row = 0; row < spec.m; ++row) {
      matmul.alpha.set(row, row * 0.5);
      bias.set(row, 9 - row);
    }
    set(matmul.desc, CUBLASLT_MATMUL_DESC_POINTER_MODE, CUBLASLT_POINTER_MODE_ALPHA_DEVICE_VECTOR_BETA_HOST);
    set(matmul.desc, CUBLASLT_MATMUL_DESC_EPILOGUE, CUBLASLT_EPILOGUE_RELU_BIAS);
    set(matmul.desc, CUBLASLT_MATMUL_DESC_BIAS_POINTER, bias.data());
    REQUIRE(matmul.run(handle.get()) == ok);
    matmul.d.check([&](int entry, int row, int column) {
      const Value x =
          row * 0.5 * matmul.product(entry, row, column) - matmul.c.get(entry, row, column) + bias.get(row);
      return std::nearbyint(std::clamp(x.real(), 0.0, 127.0));
    });
  }
}

TEST_CASE("a transform scales, adds and converts between any orders", "[lt]") {
  constexpr std::array reals{CUDA_R_16F, CUDA_R_16BF, CUDA_R_32F, CUDA_R_64F, CUDA_R_32I, CUDA_R_8I};
  Dice dice;
  for (int round = 0; round < 75; ++round) {
    const bool complex = round >= 70;
    const auto type = [&](int last = 5) {
      return complex ? (dice.one_in(2) ? CUDA_C_32F : CUDA_C_64F) : reals.at(dice.between(0, last));
    };
    const LtShape shape{dice.extent(70), dice.extent(170), static_cast<cublasLtOrder_t>(round % 5),
                        dice.between(1, 2)};
    const auto operand = [&](cublasOperation_t op, cublasLtOrder_t order) {
      return op == CUBLAS_OP_N ? LtMatrix(dice, type(), {shape.rows, shape.columns, order, shape.batch})
                               : LtMatrix(dice, type(), {shape.columns, shape.rows, order, shape.batch});
    };
    const cublasOperation_t transa = dice.op();
    const cublasOperation_t transb = dice.op();
    LtMatrix a = operand(transa, static_cast<cublasLtOrder_t>(round / 5 % 5));
    LtMatrix b = operand(transb, any_order(dice, CUBLASLT_ORDER_COL32_2R_4R4));
    LtMatrix c(dice, type(), shape);
    const Value alpha = complex ? Value(2, 1) : 2;
    const Value beta = dice.one_in(3) ? 0 : -3;
    CAPTURE(round, shape.rows, shape.columns, transa, transb, beta);

    Transformer transformer(type(4), alpha, beta);
    transformer.set(CUBLASLT_MATRIX_TRANSFORM_DESC_TRANSA, transa);
    transformer.set(CUBLASLT_MATRIX_TRANSFORM_DESC_TRANSB, transb);
    transformer.set(CUBLASLT_MATRIX_TRANSFORM_DESC_POINTER_MODE, dice.between(0, 1));
    REQUIRE(transformer.run(a, beta == 0.0 ? nullptr : &b, c) == ok);
    c.filled_up().check([&](int entry, int row, int column) {
      if (row >= shape.rows || column >= shape.columns) return Value{};
      return alpha * a.get(entry, row, column, transa) + beta * b.get(entry, row, column, transb);
    });
  }
}

TEST_CASE("a transform rounds to even, saturates, keeps every bit of an int32, and works in place", "[lt]") {
  Dice dice;
  LtMatrix floats(dice, CUDA_R_32F, {5, 1});
  LtMatrix bytes(dice, CUDA_R_8I, {5, 1});
  for (int row = 0; row < 5; ++row) floats.set(0, row, 0, std::array{2.5, 3.5, -2.7, 300.0, -300.0}.at(row));
  REQUIRE(Transformer(CUDA_R_32F, 1, 0).run(floats, nullptr, bytes) == ok);
  bytes.check([](int /*entry*/, int row, int /*column*/) { return std::array{2, 4, -3, 127, -128}.at(row); });

  LtMatrix integers(dice, CUDA_R_32I, {1, 1});
  integers.set(0, 0, 0, (1 << 30) + 1);
  REQUIRE(Transformer(CUDA_R_32F, -1, 0).run(integers, nullptr, integers) == ok);
  CHECK(integers.get(0, 0, 0).real() == -(1 << 30) - 1);
}

TEST_CASE("a transform of matrices that do not fit is refused", "[lt]") {
  Dice dice;
  LtMatrix a(dice, CUDA_R_32F, {4, 6});
  LtMatrix c(dice, CUDA_R_32F, {6, 4});
  const LtMatrix before = c;
  const std::string message = stderr_of(
      [&] { CHECK(Transformer(CUDA_R_32F, 1, 0).run(a, nullptr, c) == CUBLAS_STATUS_INVALID_VALUE); });
  CHECK(message.find("Adesc's sizes") != std::string::npos);
  c.check([&](int entry, int row, int column) { return before.get(entry, row, column); });
}

}  // namespace
}  // namespace tgblas::test
