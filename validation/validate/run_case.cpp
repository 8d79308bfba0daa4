#include "validate/run_case.hpp"

#include <vector>

namespace tgblas::validation {
namespace {

// Some tens of milliseconds on a GPU.
constexpr double reference_budget = 0x1p32;

}  // namespace

Passed run_case(Machine& machine, const Libraries& libraries, const Case& gemm, bool bare_inputs) {
  std::vector<Memory> owned;
  const auto allocated = [&](Matrix matrix) {
    matrix.buffer = owned.emplace_back(machine.allocate(matrix.buffer_bytes())).get();
    return matrix;
  };
  const auto filled = [&](const Matrix& layout, Values values, std::uint64_t seed) {
    const Matrix matrix = allocated(layout);
    machine.fill({matrix, values, seed});
    return matrix;
  };
  // An input with no elements is passed as a null pointer.
  const auto input = [&](const Operand& operand, std::uint64_t seed) {
    if (operand.rows == 0 || operand.columns == 0) return Matrix{.element = gemm.types.input};
    return filled(lay_out(operand, gemm.types.input, !bare_inputs), operand.values, seed);
  };
  const auto scalar = [&](double value) {
    return filled({.element = gemm.types.sum, .rows = 1, .columns = 1, .size = 1}, {Pattern::constant, value},
                  0)
        .buffer;
  };

  Buffers buffers{
      .a = input(gemm.a, 1), .b = input(gemm.b, 2), .c = allocated(lay_out(gemm.c, gemm.types.output, true))};
  if (libraries.has_cublas() || gemm.repeat != Repeat::no) buffers.second_c = allocated(buffers.c).buffer;
  if (gemm.device_scalars) {
    buffers.alpha = scalar(gemm.alpha);
    buffers.beta = scalar(gemm.beta);
  }
  return check(machine, libraries, gemm, buffers, reference_budget);
}

}  // namespace tgblas::validation
