// What the tests of cuBLASLt share. Every descriptor here lives on the stack, and is copied freely.
#pragma once

#include <cublasLt.h>

#include <catch2/catch_test_macros.hpp>
#include <memory>

#include "random_matrices.hpp"

namespace tgblas::test {

using LtHandle = std::unique_ptr<cublasLtContext, decltype(&cublasLtDestroy)>;
LtHandle make_lt_handle();

template <class T>
void set(cublasLtMatmulDescOpaque_t& desc, int id, T value) {
  // NOLINTNEXTLINE(bugprone-sizeof-expression): some attributes are pointers.
  constexpr std::size_t bytes = sizeof(T);
  REQUIRE(cublasLtMatmulDescSetAttribute(&desc, static_cast<cublasLtMatmulDescAttributes_t>(id), &value,
                                         bytes) == CUBLAS_STATUS_SUCCESS);
}

template <class T>
void set(cublasLtMatrixLayoutOpaque_t& layout, cublasLtMatrixLayoutAttribute_t id, T value) {
  REQUIRE(cublasLtMatrixLayoutSetAttribute(&layout, id, &value, sizeof(T)) == CUBLAS_STATUS_SUCCESS);
}

template <class T>
void set(cublasLtMatmulPreferenceOpaque_t& preference, cublasLtMatmulPreferenceAttributes_t id, T value) {
  REQUIRE(cublasLtMatmulPreferenceSetAttribute(&preference, id, &value, sizeof(T)) == CUBLAS_STATUS_SUCCESS);
}

struct LtShape {
  int rows = 1;
  int columns = 1;
  cublasLtOrder_t order = CUBLASLT_ORDER_COL;
  int batch = 1;
  bool shared = false;  // by all entries
};

// Small integers, with padding after each line and each entry that holds a value of its own.
class LtMatrix {
 public:
  static constexpr double padding = 99;

  LtMatrix(Dice& dice, cudaDataType type, const LtShape& shape);

  // Of op(the entry).
  [[nodiscard]] Value get(int entry, int row, int column, cublasOperation_t op = CUBLAS_OP_N) const;
  void set(int entry, int row, int column, Value value);

  // Every element is within `tolerance` of what `expected` gives, and the padding is as it was.
  void check(const std::function<Value(int entry, int row, int column)>& expected,
             double tolerance = 0) const;

  // The same memory, with the rows and columns that fill up an interleaved order.
  [[nodiscard]] LtMatrix filled_up() const;

  [[nodiscard]] std::int64_t ld() const { return ld_; }
  [[nodiscard]] std::int64_t stride() const { return stride_; }
  void* data() { return buffer_.data(); }

  cublasLtMatrixLayoutOpaque_t layout{};

 private:
  [[nodiscard]] int index_of(int entry, int row, int column) const;

  LtShape shape_;
  int ld_;
  int stride_;
  Buffer buffer_;
};

struct LtCase {
  cudaDataType input = CUDA_R_32F;
  cudaDataType output = CUDA_R_32F;
  cublasComputeType_t compute = CUBLAS_COMPUTE_32F;
  int m = 19;
  int n = 10;
  int k = 7;
  cublasOperation_t transa = CUBLAS_OP_N;
  cublasOperation_t transb = CUBLAS_OP_N;
  cublasLtOrder_t a_order = CUBLASLT_ORDER_COL;
  cublasLtOrder_t b_order = CUBLASLT_ORDER_COL;
  cublasLtOrder_t d_order = CUBLASLT_ORDER_COL;
  int batch = 1;
  bool shares_b = false;
  double alpha = 2;
  double beta = -1;
};

// D = alpha op(A) op(B) + beta C. A test changes what it likes before it runs it.
struct LtMatmul {
  LtMatmul(Dice& dice, const LtCase& wanted);

  cublasStatus_t run(cublasLtHandle_t handle, const cublasLtMatmulAlgo_t* algo = nullptr);
  cublasStatus_t ask(cublasLtHandle_t handle);  // the heuristic, for `found` and `count`

  [[nodiscard]] Value product(int entry, int row, int column) const;
  [[nodiscard]] Value plain_result(int entry, int row, int column) const;
  void check_plain_result() const;

  LtCase spec;
  Buffer alpha, beta;
  LtMatrix a, b, c, d;
  cublasLtMatmulDescOpaque_t desc{};
  cublasLtMatmulPreferenceOpaque_t preference{};
  cublasLtMatmulHeuristicResult_t found{};
  int count = -1;
  std::vector<std::byte> workspace;
};

}  // namespace tgblas::test
