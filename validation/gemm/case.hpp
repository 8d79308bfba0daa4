// One GEMM call with its data, in cuBLAS's column-major terms. Pure description: no memory, no CUDA.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "gemm/entry_point.hpp"
#include "gemm/lt_options.hpp"
#include "gemm/types.hpp"
#include "judge/inspection.hpp"

namespace tgblas::validation {

// How a call is made twice, to see that it gives the same bits.
enum class Repeat : std::uint8_t { no, directly, graph_first };

// How C is computed again in pieces, to see that batch-invariant mode gives each column the same bits.
enum class Cuts : std::uint8_t {
  none,         // and the mode is left as it is
  every_width,  // from 1 to an eighth of n
  some_widths,
  batches,
  gemv,
};

// Which of cuBLAS's ways to ask for the arithmetic is taken.
enum class Mode : std::uint8_t { standard, pedantic, tf32_math, fast_tf32, fast_16f, fast_16bf, emulated };

struct Operand {
  char op = 'N';          // 'N', 'T', 'C', or for gemv 'R': conjugated but not transposed
  std::int64_t rows = 0;  // as stored
  std::int64_t columns = 0;
  std::int64_t ld = 1;
  int offset = 0;  // in elements, from a 256-byte boundary
  Values values;
  int parts = 1;
  std::int64_t entries = 1;
  std::optional<std::int64_t> chosen_stride{};
  bool reversed = false;  // a vector whose increment is -ld
  Order order = Order::columns;

  bool transposed() const { return op == 'T' || op == 'C'; }
  bool conjugated() const { return op == 'C' || op == 'R'; }
  Slot extent() const { return extent_of(order, rows, columns); }
  std::int64_t stride() const { return chosen_stride.value_or(ld * extent().line); }
  Operand in_order(Order new_order) const;  // with a tight leading dimension
  std::int64_t increment() const { return reversed ? -ld : ld; }
};

struct Case {
  // Tight leading dimensions, normally distributed data, alpha 1 and beta 0. `ops` is such as "TN".
  Case(const Types& types, std::string_view ops, std::int64_t m, std::int64_t n, std::int64_t k);

  // y = op(A) x, kept as the GEMM of the row x with the transpose of op(A). So `a` is x and `b` is A.
  static Case gemv(const Types& types, char op, std::int64_t y_length, std::int64_t x_length);

  // C = alpha op(A) + beta source, by cublasLtMatrixTransform. It has no B, and its k is its n.
  static Case transform(const Types& types, char op, std::int64_t m, std::int64_t n);

  // Each group is a batch of the same types.
  static Case grouped(std::vector<Case> groups);

  // The groups of a grouped call. Any other call is its own one group.
  std::span<const Case> groups() const;

  std::int64_t batch() const { return c.entries; }
  std::int64_t m() const { return c.rows; }
  std::int64_t n() const { return c.columns; }
  std::int64_t k() const { return a.transposed() ? a.rows : a.columns; }
  std::string ops() const { return {a.op, b.op}; }
  double multiply_adds() const;

  // Of A, B and C, from the first element to the last. It cannot overflow, as their layouts' sizes can.
  double bytes() const;

  // What a call of cuBLASLt has besides them, if `lt` says that it does.
  Operand source() const;
  Operand alphas() const;
  Operand bias() const;  // or its gradient
  Element bias_element() const;
  Operand aux() const;

  // Whether the data and the scalars are such that no sum rounds.
  bool is_exact() const;

  // False if cuBLAS may fault on the call, which would end the run.
  bool is_safe_for_cublas() const;

  // Tells cases apart by everything that is not a default: "ops/f16/TN/64x32x33/ld=40,40,64".
  std::string name() const;

  // Each returns a changed copy.
  Case with_ld(std::int64_t lda, std::int64_t ldb, std::int64_t ldc) const;
  Case with_padding(int a_rows, int b_rows, int c_rows) const;
  Case aligned() const;  // leading dimensions rounded up to multiples of 16 bytes and of 8 elements
  Case with_offsets(int a_offset, int b_offset, int c_offset) const;
  Case scaled(double new_alpha, double new_beta) const;
  Case with_imaginary_scalars(double new_alpha, double new_beta) const;  // no change for real types
  Case with_device_scalars(bool on_device = true) const;
  Case on_integers() const;
  Case on_values(Values a_values, Values b_values, Values c_values = {Pattern::constant, 3}) const;
  Case on_ones() const;
  Case through(Routine routine) const;
  Case through(EntryPoint new_entry_point) const;
  Case in_mode(Mode new_mode) const;
  Case pedantically() const { return in_mode(Mode::pedantic); }
  Case batched(std::int64_t entries, Form form = Form::strided) const;
  Case with_strides(std::int64_t a_stride, std::int64_t b_stride, std::int64_t c_stride) const;
  Case with_gaps(int a_gap, int b_gap, int c_gap) const;  // added to the strides
  Case interleaved() const;                               // the entries take turns within each column
  Case with_increments(int incx, int incy) const;
  Case with_workspace(std::size_t bytes) const;
  Case repeated(Repeat how) const;
  Case fenced() const;
  Case through_lt(const LtOptions& options = {}) const;
  Case with_epilogue(std::string_view epilogue) const;                // through cuBLASLt
  Case in_orders(Order a_order, Order b_order, Order c_order) const;  // with tight leading dimensions

  std::string kind;    // the line of the report that it counts in
  std::string kernel;  // the row of the kernel table to force, if any
  std::string label;   // tells apart cases whose names would be the same
  std::string edge;    // the change that makes this call a test of statuses, if any
  Types types;
  EntryPoint entry_point;
  Mode mode = Mode::standard;
  Operand a;
  Operand b;
  Operand c;  // holds NaN, whatever its values say, when beta is 0
  Complex alpha{1};
  Complex beta{};
  bool device_scalars = false;
  Repeat repeat = Repeat::no;
  std::optional<std::size_t>
      workspace_bytes;  // tgblas gets these, between guards, in place of the usual 32 MiB
  LtOptions lt;
  Cuts cuts = Cuts::none;
  bool against_plain_f32 = false;  // the error may be no larger than that of plain f32
  bool reference_only = false;
  bool ends_at_fences = false;  // memory ends with the 16 bytes that hold the end of A, of B and of C

 private:
  std::vector<Case> groups_;
};

}  // namespace tgblas::validation
