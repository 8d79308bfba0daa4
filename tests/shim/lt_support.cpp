#include "lt_support.hpp"

#include <array>

namespace tgblas::test {
namespace {

int rounded_up(int count, int step) { return (count + step - 1) / step * step; }

// With room for padding.
int ld_of(const LtShape& shape) {
  if (shape.order == CUBLASLT_ORDER_COL) return shape.rows + 3;
  if (shape.order == CUBLASLT_ORDER_ROW) return shape.columns + 3;
  return 32 * rounded_up(shape.rows, std::array{1, 8, 32}.at(shape.order - CUBLASLT_ORDER_COL32)) + 32;
}

int lines_of(const LtShape& shape) {
  if (shape.order == CUBLASLT_ORDER_COL) return shape.columns;
  return shape.order == CUBLASLT_ORDER_ROW ? shape.rows : (shape.columns + 31) / 32;
}

LtShape stored(int rows, int columns, cublasOperation_t op, cublasLtOrder_t order, int batch,
               bool shared = false) {
  return op == CUBLAS_OP_N ? LtShape{rows, columns, order, batch, shared}
                           : LtShape{columns, rows, order, batch, shared};
}

}  // namespace

LtHandle make_lt_handle() {
  cublasLtHandle_t handle = nullptr;
  REQUIRE(cublasLtCreate(&handle) == CUBLAS_STATUS_SUCCESS);
  return {handle, cublasLtDestroy};
}

LtMatrix::LtMatrix(Dice& dice, cudaDataType type, const LtShape& shape)
    : shape_(shape),
      ld_(ld_of(shape)),
      stride_(shape.shared ? 0 : ld_ * lines_of(shape) + 16),
      buffer_(type, (shape.batch - 1) * stride_ + ld_ * lines_of(shape), padding) {
  REQUIRE(cublasLtMatrixLayoutInit(&layout, type, shape.rows, shape.columns, ld_) == CUBLAS_STATUS_SUCCESS);
  test::set(layout, CUBLASLT_MATRIX_LAYOUT_ORDER, shape.order);
  test::set(layout, CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT, shape.batch);
  test::set(layout, CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET, stride());
  for (int i = 0; i < shape.batch * shape.rows * shape.columns; ++i)
    set(i / shape.rows / shape.columns, i % shape.rows, i / shape.rows % shape.columns, dice.value(type));
}

// Spelled out again here, so that a mistake in layout/ does not cancel.
int LtMatrix::index_of(int entry, int row, int column) const {
  const int strip = entry * stride_ + column / 32 * ld_;
  switch (shape_.order) {
    case CUBLASLT_ORDER_COL:
      return entry * stride_ + column * ld_ + row;
    case CUBLASLT_ORDER_ROW:
      return entry * stride_ + row * ld_ + column;
    case CUBLASLT_ORDER_COL32:
      return strip + row * 32 + column % 32;
    case CUBLASLT_ORDER_COL4_4R2_8C:
      return strip + row / 8 * 256 + row % 2 * 128 + column % 32 / 4 * 16 + row % 8 / 2 * 4 + column % 4;
    default:
      return strip + row / 32 * 1024 + row % 8 / 2 * 256 + row % 32 / 8 * 64 + row % 2 * 32 + column % 32;
  }
}

Value LtMatrix::get(int entry, int row, int column, cublasOperation_t op) const {
  if (op == CUBLAS_OP_N) return buffer_.get_both_parts(index_of(entry, row, column));
  return op == CUBLAS_OP_T ? get(entry, column, row) : std::conj(get(entry, column, row));
}

void LtMatrix::set(int entry, int row, int column, Value value) {
  buffer_.set(index_of(entry, row, column), value);
}

LtMatrix LtMatrix::filled_up() const {
  LtMatrix whole = *this;
  if (shape_.order < CUBLASLT_ORDER_COL32) return whole;
  whole.shape_.rows = ld_ / 32 - 1;
  whole.shape_.columns = rounded_up(shape_.columns, 32);
  return whole;
}

void LtMatrix::check(const std::function<Value(int, int, int)>& expected, double tolerance) const {
  LtMatrix rest = *this;
  for (int i = 0; i < shape_.batch * shape_.rows * shape_.columns; ++i) {
    const int entry = i / shape_.rows / shape_.columns;
    const int row = i % shape_.rows;
    const int column = i / shape_.rows % shape_.columns;
    const Value got = get(entry, row, column);
    const Value right = expected(entry, row, column);
    if (!(std::abs(got - right) <= tolerance))
      FAIL("entry " << entry << " has " << got << " at " << row << ", " << column << ", not " << right);
    rest.set(entry, row, column, padding);
  }
  CHECK((rest.buffer_ == Buffer(buffer_.type(), buffer_.size(), padding)));
}

LtMatmul::LtMatmul(Dice& dice, const LtCase& wanted)
    : spec(wanted),
      alpha(spec.output == CUDA_R_8I ? CUDA_R_32F : scalar_type_of(spec.compute, spec.output), 1, spec.alpha),
      beta(alpha.type(), 1, spec.beta),
      a(dice, spec.input, stored(spec.m, spec.k, spec.transa, spec.a_order, spec.batch)),
      b(dice, spec.input, stored(spec.k, spec.n, spec.transb, spec.b_order, spec.batch, spec.shares_b)),
      c(dice, spec.output, {spec.m, spec.n, spec.d_order, spec.batch}),
      d(dice, spec.output, {spec.m, spec.n, spec.d_order, spec.batch}) {
  REQUIRE(cublasLtMatmulDescInit(&desc, spec.compute, alpha.type()) == CUBLAS_STATUS_SUCCESS);
  set(desc, CUBLASLT_MATMUL_DESC_TRANSA, spec.transa);
  set(desc, CUBLASLT_MATMUL_DESC_TRANSB, spec.transb);
  REQUIRE(cublasLtMatmulPreferenceInit(&preference) == CUBLAS_STATUS_SUCCESS);
}

cublasStatus_t LtMatmul::run(cublasLtHandle_t handle, const cublasLtMatmulAlgo_t* algo) {
  return cublasLtMatmul(handle, &desc, alpha.data(), a.data(), &a.layout, b.data(), &b.layout, beta.data(),
                        c.data(), &c.layout, d.data(), &d.layout, algo, workspace.data(), workspace.size(),
                        nullptr);
}

cublasStatus_t LtMatmul::ask(cublasLtHandle_t handle) {
  return cublasLtMatmulAlgoGetHeuristic(handle, &desc, &a.layout, &b.layout, &c.layout, &d.layout,
                                        &preference, 1, &found, &count);
}

Value LtMatmul::product(int entry, int row, int column) const {
  Value sum;
  for (int i = 0; i < spec.k; ++i)
    sum += a.get(entry, row, i, spec.transa) * b.get(entry, i, column, spec.transb);
  return sum;
}

Value LtMatmul::plain_result(int entry, int row, int column) const {
  return spec.alpha * product(entry, row, column) + spec.beta * c.get(entry, row, column);
}

void LtMatmul::check_plain_result() const {
  d.check([&](int entry, int row, int column) { return plain_result(entry, row, column); });
}

}  // namespace tgblas::test
