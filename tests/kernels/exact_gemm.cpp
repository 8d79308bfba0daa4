#include "exact_gemm.hpp"

#include <algorithm>
#include <numeric>
#include <random>
#include <stdexcept>
#include <vector>

#include "control.hpp"
#include "kernels/split_k/partial_sums.hpp"

namespace tgblas::test {
namespace {

// Leaves padding after each line, and makes the pitch an odd multiple of the alignment.
std::int64_t padded(std::int64_t length, DataType type, int alignment_bytes) {
  const int step = std::max(1, alignment_bytes / size_of(type));
  return ((length / step + 1) | 1) * step;
}

std::int64_t output_ld(OutputOrder order, Shape size, DataType type, int alignment_bytes) {
  if (order == OutputOrder::interleaved_32) return padded(size.m * strip_columns, type, alignment_bytes);
  return padded(pitch_linear(order, {size.m, size.n}).contiguous, type, alignment_bytes);
}

int alignment_of_b(const ExactCase& shape) {
  return shape.b_alignment > 0 ? shape.b_alignment : shape.operand_alignment;
}

Problem problem_without_data(const GemmConfig& config, const ExactCase& shape) {
  const auto [m, n, k] = shape.size;
  const bool keeps_type = size_of(config.input) == 2 && !is_complex(config.input) &&
                          (!shape.wide_output || config.sum == DataType::f16);
  const DataType output = keeps_type ? config.input : config.sum;
  const auto operand = [&](Major major, int rows, int alignment, bool conjugate) {
    const int length = pitch_linear(major, rows, shape.size.k).contiguous;
    return Operand{.ld = padded(length, config.input, alignment), .major = major, .conjugate = conjugate};
  };
  return {.m = m,
          .n = n,
          .k = k,
          .a = operand(config.a, m, shape.operand_alignment, shape.conjugate_a),
          .b = operand(config.b, n, alignment_of_b(shape), shape.conjugate_b),
          .ldc = output_ld(config.order, shape.size, output, shape.output_alignment),
          .scalars = {.on_device = shape.device_scalars},
          .input = config.input,
          .output = output,
          .compute = compute_of(config),
          .batch = shape.batch,
          .pointer_arrays = shape.pointer_arrays || config.grouped};
}

std::int64_t index_of(const Operand& operand, int row, int k) {
  const PitchLinear at = pitch_linear(operand.major, row, k);
  return at.strided * operand.ld + at.contiguous;
}

// Spelled out again here, so that a mistake in layout/ does not cancel.
std::int64_t index_of(OutputOrder order, std::int64_t ld, int row, int column) {
  if (order == OutputOrder::column_major) return row + column * ld;
  if (order == OutputOrder::row_major) return column + row * ld;
  return column % 32 + row * 32 + column / 32 * ld;
}

// Sets the stride, which like the pitch is an odd multiple of the alignment.
GuardedMatrix batch_of(const Problem& problem, DataType type, std::int64_t elements, int alignment_bytes,
                       int skew, Entries& entries) {
  entries.stride = padded(elements, type, alignment_bytes) + skew;
  return {type, (problem.batch - 1) * entries.stride + elements, std::max(alignment_bytes, size_of(type))};
}

GuardedMatrix operand_matrix(const Problem& problem, Operand& operand, int rows, int alignment_bytes,
                             int skew) {
  const std::int64_t elements =
      problem.k == 0 ? 0 : index_of(operand, rows - 1, static_cast<int>(problem.k) - 1) + 1;
  return batch_of(problem, problem.input, elements, alignment_bytes, skew, operand.entries);
}

GuardedMatrix output_matrix(Problem& problem, OutputOrder order, const ExactCase& shape) {
  const std::int64_t elements = index_of(order, problem.ldc, shape.size.m - 1, shape.size.n - 1) + 1;
  return batch_of(problem, problem.output, elements, shape.output_alignment, shape.entry_skew,
                  problem.c_entries);
}

// An operand's rows, one after the other, as the product sees them. A real one has no imaginary parts.
struct Rows {
  std::vector<std::int16_t> real;
  std::vector<std::int16_t> imaginary;
};

Complex<int> dot(const Rows& a, int row, const Rows& b, int column, int k) {
  const auto part = [&](const std::vector<std::int16_t>& of_a, const std::vector<std::int16_t>& of_b) {
    if (of_a.empty() || of_b.empty()) return 0;
    const auto first = of_a.begin() + row * k;
    return std::inner_product(first, first + k, of_b.begin() + column * k, 0);
  };
  return {part(a.real, b.real) - part(a.imaginary, b.imaginary),
          part(a.real, b.imaginary) + part(a.imaginary, b.real)};
}

Complex<int> times(Complex<int> a, Complex<int> b) {
  return {a.real * b.real - a.imaginary * b.imaginary, a.real * b.imaginary + a.imaginary * b.real};
}

}  // namespace

Compute compute_of(const GemmConfig& config) {
  if (config.sum == DataType::f16) return Compute::f16;
  if (config.sum == DataType::f64) return Compute::f64;
  if (config.sum == DataType::i32) return Compute::i32;
  if (config.sum == DataType::c32) return Compute::c32;
  if (config.sum == DataType::c64) return Compute::c64;
  return rounds_to_tf32(config) ? Compute::tf32 : Compute::f32;
}

DeviceFacts oldest_chip_for(const Kernel& kernel) {
  for (const int arch : {70, 75, 86, 80, 90}) {
    const isa::sim::ScopedSettings chip({.arch = arch});
    DeviceFacts device;
    if (!isa::query_current_device(device) && runs_on(kernel, device)) return device;
  }
  throw std::logic_error(kernel.name + " runs on no chip");
}

std::string describe(const ExactCase& shape) {
  using std::to_string;
  return to_string(shape.size.m) + "x" + to_string(shape.size.n) + "x" + to_string(shape.size.k) +
         ", alpha " + to_string(shape.alpha) + ", beta " + to_string(shape.beta) + ", aligned to " +
         to_string(shape.operand_alignment) + " and " + to_string(shape.output_alignment) + ", batch " +
         to_string(shape.batch);
}

ExactGemm::ExactGemm(const GemmConfig& config, const ExactCase& shape)
    : problem_(problem_without_data(config, shape)),
      a_(operand_matrix(problem_, problem_.a, shape.size.m, shape.operand_alignment, shape.entry_skew)),
      b_(operand_matrix(problem_, problem_.b, shape.size.n, alignment_of_b(shape), shape.entry_skew)),
      c_(output_matrix(problem_, config.order, shape)),
      expected_(output_matrix(problem_, config.order, shape)),
      scalars_(scalar_type(problem_.compute), 2, size_of(scalar_type(problem_.compute))) {
  for (int entry = 0; entry < shape.batch; ++entry) fill_entry(config, shape, entry);
  scalars_.set(0, shape.alpha, shape.alpha_imaginary);
  scalars_.set(1, shape.beta, shape.beta_imaginary);
  problem_.scalars.alpha = scalars_.data();
  problem_.scalars.beta = scalars_.data() + scalars_.size_bytes() / 2;

  pointers_.reserve(3 * static_cast<std::size_t>(shape.batch));
  const auto place = [&](const GuardedMatrix& matrix, DataType type, Entries& entries) -> void* {
    if (!problem_.pointer_arrays) return matrix.data();
    std::byte** array = pointers_.data() + pointers_.size();
    for (int entry = 0; entry < shape.batch; ++entry)
      pointers_.push_back(matrix.data() + (entry * entries.stride - 1) * size_of(type));
    entries = {.offset = 1};
    return array;
  };
  problem_.a.data = place(a_, problem_.input, problem_.a.entries);
  problem_.b.data = place(b_, problem_.input, problem_.b.entries);
  problem_.c = place(c_, problem_.output, problem_.c_entries);
}

void ExactGemm::fill_entry(const GemmConfig& config, const ExactCase& shape, int entry) {
  const Shape size = shape.size;
  const bool complex = is_complex(config.input);
  const Complex<int> alpha{shape.alpha, shape.alpha_imaginary};
  const Complex<int> beta{shape.beta, shape.beta_imaginary};
  std::minstd_rand random(size.m * 31 + size.n * 7 + size.k + entry);
  const auto draw = [&] { return static_cast<std::int16_t>(static_cast<int>(random() % 5) - 2); };
  const auto fill = [&](GuardedMatrix& matrix, const Operand& operand, int rows) {
    Rows values;
    for (int i = 0; i < rows * size.k && alpha != Complex<int>{}; ++i) {
      values.real.push_back(draw());
      if (complex) values.imaginary.push_back(draw());
      const int imaginary = complex ? values.imaginary[i] : 0;
      matrix.set(entry * operand.entries.stride + index_of(operand, i / size.k, i % size.k), values.real[i],
                 operand.conjugate ? -imaginary : imaginary);
    }
    return values;
  };
  const Rows a = fill(a_, problem_.a, size.m);
  const Rows b = fill(b_, problem_.b, size.n);

  for (int column = 0; column < size.n; ++column) {
    for (int row = 0; row < size.m; ++row) {
      const std::int64_t index =
          entry * problem_.c_entries.stride + index_of(config.order, problem_.ldc, row, column);
      const Complex<int> old{draw(), complex ? draw() : 0};
      if (beta != Complex<int>{}) c_.set(index, old.real, old.imaginary);
      const Complex<int> added = times(alpha, dot(a, row, b, column, size.k));
      const Complex<int> kept = times(beta, old);
      expected_.set(index, added.real + kept.real, added.imaginary + kept.imaginary);
    }
  }
}

std::string ExactGemm::run(const KernelRow& kernel, const Schedule& schedule) {
  const bool is_split = schedule.splits > 1;
  return run(is_split ? schedule.splits * PartialSums(problem_).bytes() : 0,
             [&](void* scratch) -> MaybeError {
               if (auto error = isa::allow_shared_bytes(kernel.entry(), kernel.shared_bytes)) return error;
               if (kernel.config.grouped) return kernel.launch_groups(kernel, {&problem_, 1}, nullptr);
               if (!is_split) return kernel.launch(kernel, problem_, schedule, nullptr);
               if (auto error = kernel.launch(kernel, into_workspace(problem_, scratch), schedule, nullptr))
                 return error;
               return add_partial_sums(problem_, scratch, schedule.splits, nullptr);
             });
}

std::string ExactGemm::run(std::int64_t scratch_bytes, const std::function<MaybeError(void*)>& launch) {
  const GuardedMatrix scratch(DataType::i8, scratch_bytes, 256);
  const isa::sim::ScopedGlobalRanges ranges({{a_.data(), a_.size_bytes()},
                                             {b_.data(), b_.size_bytes()},
                                             {scalars_.data(), scalars_.size_bytes()},
                                             {pointers_.data(), pointers_.size() * sizeof(std::byte*)},
                                             {scratch.data(), scratch.size_bytes(), true},
                                             {c_.data(), c_.size_bytes(), true}});
  if (const MaybeError error = launch(scratch.data())) return error->message;
  return c_.same_as(expected_) ? "exact" : "C or its padding is wrong";
}

}  // namespace tgblas::test
