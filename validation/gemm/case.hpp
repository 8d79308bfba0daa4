// One GEMM call with its data, in cuBLAS's column-major terms. Pure description: no memory, no CUDA.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "gemm/types.hpp"
#include "judge/matrix.hpp"

namespace tgblas::validation {

enum class Routine : std::uint8_t {
  gemm_ex,  // cublasGemmEx
  typed,    // cublasHgemm, cublasSgemm or cublasDgemm
};

// How a call is made twice, to see that it gives the same bits.
enum class Repeat : std::uint8_t { no, directly, graph_first };

struct Operand {
  char op = 'N';          // 'N', 'T' or 'C'
  std::int64_t rows = 0;  // as stored
  std::int64_t columns = 0;
  std::int64_t ld = 1;
  int offset = 0;  // in elements, from a 256-byte boundary
  Values values;
};

struct Case {
  // Tight leading dimensions, normally distributed data, alpha 1 and beta 0. `ops` is such as "TN".
  Case(const Types& types, std::string_view ops, std::int64_t m, std::int64_t n, std::int64_t k);

  std::int64_t m() const { return c.rows; }
  std::int64_t n() const { return c.columns; }
  std::int64_t k() const { return a.op == 'N' ? a.columns : a.rows; }
  std::string ops() const { return {a.op, b.op}; }
  double multiply_adds() const;

  // Whether the data and the scalars are such that no sum rounds.
  bool is_exact() const;

  // Tells cases apart by everything that is not a default: "ops/f16/TN/64x32x33/ld=40,40,64".
  std::string name() const;

  // Each returns a changed copy.
  Case with_ld(std::int64_t lda, std::int64_t ldb, std::int64_t ldc) const;
  Case with_padding(int a_rows, int b_rows, int c_rows) const;
  Case aligned() const;  // leading dimensions rounded up to multiples of 16 bytes and of 8 elements
  Case with_offsets(int a_offset, int b_offset, int c_offset) const;
  Case scaled(double new_alpha, double new_beta) const;
  Case with_device_scalars(bool on_device = true) const;
  Case on_integers() const;
  Case on_values(Values a_values, Values b_values, Values c_values = {Pattern::constant, 3}) const;
  Case on_ones() const;
  Case through(Routine new_routine) const;
  Case pedantically() const;
  Case repeated(Repeat how) const;

  std::string kind;    // the line of the report that it counts in
  std::string kernel;  // the row of the kernel table to force, if any
  Types types;
  Routine routine = Routine::gemm_ex;
  bool pedantic = false;
  Operand a;
  Operand b;
  Operand c;  // holds NaN, whatever its values say, when beta is 0
  std::int64_t batch = 1;
  double alpha = 1;
  double beta = 0;
  bool device_scalars = false;
  Repeat repeat = Repeat::no;
};

}  // namespace tgblas::validation
