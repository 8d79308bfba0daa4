#include "random_gemm.hpp"

#include <catch2/catch_test_macros.hpp>

#include "tgblas/tgblas.h"

namespace tgblas::test {
namespace {

Matrices draw_input(Dice& dice, const RandomGemm& gemm, cublasOperation_t op, int rows, int columns) {
  if (op != CUBLAS_OP_N) std::swap(rows, columns);
  Matrices input(dice, gemm.types.input,
                 {rows, columns, gemm.count, draw_spacing(dice, gemm.form, false), gemm.aligned});
  if (gemm.alpha != 0.0) input.fill(dice);
  return input;
}

std::vector<Value> by_rows(const Matrices& matrices, int entry, cublasOperation_t op, int rows, int columns) {
  std::vector<Value> values(rows * columns);
  for (int index = 0; index < rows * columns; ++index)
    values[index] = matrices.get(entry, index / columns, index % columns, op);
  return values;
}

void compute_expected(RandomGemm& gemm, int entry) {
  const int k = gemm.alpha != 0.0 ? gemm.k : 0;
  const std::vector<Value> a = by_rows(gemm.a, entry, gemm.transa, gemm.m, k);
  const std::vector<Value> b = by_rows(gemm.b, entry, gemm.transb, k, gemm.n);
  for (int row = 0; row < gemm.m; ++row) {
    for (int column = 0; column < gemm.n; ++column) {
      Value sum = 0;
      for (int inner = 0; inner < k; ++inner) sum += a[row * k + inner] * b[inner * gemm.n + column];
      const Value kept = gemm.beta != 0.0 ? gemm.beta * gemm.c.get(entry, row, column) : 0;
      gemm.expected.set(entry, row, column, gemm.alpha * sum + kept);
    }
  }
}

}  // namespace

Spacing draw_spacing(Dice& dice, Form form, bool is_output) {
  if (form == Form::single) return Spacing::apart;
  if (form == Form::pointer_arrays) return Spacing::scattered;
  return static_cast<Spacing>(
      dice.between(0, static_cast<int>(is_output ? Spacing::interleaved : Spacing::shared)));
}

GemmRecipe draw_recipe(Dice& dice, const Types& types, Form form, int longest_side) {
  return {.transa = dice.op(),
          .transb = dice.op(),
          .m = dice.extent(longest_side),
          .n = dice.extent(longest_side),
          .k = dice.one_in(16) ? 0 : dice.extent(longest_side),
          .count = form == Form::single ? 1 : dice.between(1, 4),
          .alpha = dice.one_in(2) ? 1 : dice.value(types.output),
          .beta = dice.one_in(2) ? 0 : dice.value(types.output),
          .form = form};
}

RandomGemm::RandomGemm(Dice& dice, const Types& element_types, const GemmRecipe& recipe)
    : GemmRecipe(recipe),
      types(element_types),
      aligned(dice.one_in(2)),
      alpha_buffer(scalar_type_of(types.compute, types.output), 1, alpha),
      beta_buffer(alpha_buffer.type(), 1, beta),
      a(draw_input(dice, *this, transa, m, k)),
      b(draw_input(dice, *this, transb, k, n)),
      c(dice, types.output, {m, n, count, draw_spacing(dice, form, true), dice.one_in(2)}),
      expected(c) {
  if (beta != 0.0) c.fill(dice);
  for (int entry = 0; entry < count; ++entry) compute_expected(*this, entry);
}

cublasStatus_t RandomGemm::run(cublasHandle_t handle) {
  const auto [input, output, compute] = types;
  if (form == Form::single) {
    return cublasGemmEx(handle, transa, transb, m, n, k, alpha_pointer(), a.first(), input, a.ld(), b.first(),
                        input, b.ld(), beta_pointer(), c.first(), output, c.ld(), compute,
                        CUBLAS_GEMM_DEFAULT);
  }
  if (form == Form::pointer_arrays) {
    return cublasGemmBatchedEx(handle, transa, transb, m, n, k, alpha_pointer(), a.array(), input, a.ld(),
                               b.array(), input, b.ld(), beta_pointer(), c.array(), output, c.ld(), count,
                               compute, CUBLAS_GEMM_DEFAULT);
  }
  return cublasGemmStridedBatchedEx(handle, transa, transb, m, n, k, alpha_pointer(), a.first(), input,
                                    a.ld(), a.stride(), b.first(), input, b.ld(), b.stride(), beta_pointer(),
                                    c.first(), output, c.ld(), c.stride(), count, compute,
                                    CUBLAS_GEMM_DEFAULT);
}

void RandomGemm::check_result() const {
  CAPTURE(types.input, types.output, types.compute, form, transa, transb, m, n, k, count, alpha, beta,
          aligned);
  CAPTURE(a.ld(), b.ld(), c.ld(), a.stride(), b.stride(), c.stride(), tgblas_last_kernel());
  CHECK(c.first_difference(expected) == -1);
}

}  // namespace tgblas::test
