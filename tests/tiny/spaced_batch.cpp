#include "spaced_batch.hpp"

#include <algorithm>
#include <complex>
#include <numeric>
#include <random>
#include <sstream>
#include <vector>

#include "../kernels/guarded_matrix.hpp"
#include "control.hpp"

namespace tgblas::test {
namespace {

using Number = std::complex<double>;

// One of A, B and C, with a copy of its values.
class Matrices {
 public:
  Matrices(DataType type, PitchLinear extent, std::int64_t ld, std::int64_t stride, int batch,
           int alignment_bytes)
      : type_(type),
        extent_(extent),
        ld_(ld),
        stride_(stride),
        first_(stride < 0 ? -stride * (batch - 1) : 0),
        span_(extent.strided * extent.contiguous == 0 ? 0 : (extent.strided - 1) * ld + extent.contiguous),
        values_(std::abs(stride) * (batch - 1) + span_),
        memory_(type, static_cast<std::int64_t>(values_.size()), std::max(alignment_bytes, size_of(type))) {}

  [[nodiscard]] const GuardedMatrix& memory() const { return memory_; }
  [[nodiscard]] bool has_no_gaps() const { return std::abs(stride_) == span_; }
  [[nodiscard]] std::byte* start(int entry) const {
    return memory_.data() + index(entry, {}) * size_of(type_);
  }
  [[nodiscard]] Number get(int entry, PitchLinear at) const { return values_[index(entry, at)]; }

  void set(int entry, PitchLinear at, Number value) {
    values_[index(entry, at)] = value;
    memory_.set(index(entry, at), value.real(), value.imag());
  }

  void fill(int batch, std::minstd_rand& random) {
    const auto draw = [&] { return static_cast<double>(random() % 5) - 2; };
    for (int entry = 0; entry < batch; ++entry) {
      for (int line = 0; line < extent_.strided; ++line) {
        for (int i = 0; i < extent_.contiguous; ++i)
          set(entry, {i, line}, {draw(), is_complex(type_) ? draw() : 0});
      }
    }
  }

  // With `apart`, no access may touch what lies between two entries.
  void allow(std::vector<isa::sim::GlobalRange>& ranges, int batch, bool apart, bool writable) const {
    if (!apart) ranges.push_back({memory_.data(), memory_.size_bytes(), writable});
    for (int entry = 0; apart && entry < batch; ++entry)
      ranges.push_back({start(entry), static_cast<std::size_t>(span_ * size_of(type_)), writable});
  }

 private:
  [[nodiscard]] std::int64_t index(int entry, PitchLinear at) const {
    return first_ + entry * stride_ + at.strided * ld_ + at.contiguous;
  }

  DataType type_;
  PitchLinear extent_;
  std::int64_t ld_;
  std::int64_t stride_;
  std::int64_t first_;
  std::int64_t span_;
  std::vector<Number> values_;
  GuardedMatrix memory_;
};

Compute compute_of(DataType sum) {
  if (sum == DataType::f64) return Compute::f64;
  if (sum == DataType::i32) return Compute::i32;
  if (sum == DataType::c32) return Compute::c32;
  return sum == DataType::c64 ? Compute::c64 : Compute::f32;
}

Number product_at(const Problem& problem, const Matrices& a, const Matrices& b, int entry, RowColumn at) {
  const auto element = [&](const Matrices& matrices, const Operand& operand, int row, int k) {
    const Number value = matrices.get(entry, pitch_linear(operand.major, row, k));
    return operand.conjugate ? std::conj(value) : value;
  };
  Number sum;
  for (int k = 0; k < problem.k; ++k)
    sum += element(a, problem.a, at.row, k) * element(b, problem.b, at.column, k);
  return sum;
}

}  // namespace

std::string describe(const SpacedBatch& shape) {
  std::ostringstream text;
  text << shape.batch << " of " << shape.size.m << 'x' << shape.size.n << 'x' << shape.size.k << ", alpha "
       << shape.alpha << ", beta " << shape.beta
       << (shape.pointer_arrays ? shape.shuffled ? ", pointer arrays" : ", pointers in order" : "")
       << (shape.wide_output ? ", wide C" : "");
  for (const Spacing& spacing : {shape.a, shape.b, shape.c}) {
    text << ", {" << spacing.line_gap << ", " << spacing.entry_gap << ", " << spacing.direction << ", "
         << spacing.alignment_bytes << '}';
  }
  return text.str();
}

Problem problem_of(const GemmConfig& config, const SpacedBatch& shape) {
  const auto spaced = [](Major major, int rows, int k, const Spacing& spacing, bool conjugate) {
    const PitchLinear extent = pitch_linear(major, rows, k);
    const std::int64_t ld = std::max(1, extent.contiguous + spacing.line_gap);
    return Operand{nullptr,
                   ld,
                   major,
                   conjugate,
                   {.stride = spacing.direction * (ld * extent.strided + spacing.entry_gap)}};
  };
  const auto [m, n, k] = shape.size;
  const Operand c = spaced(Major::congruous, m, n, shape.c, false);
  const bool keeps_type = size_of(config.input) == 2 && !is_complex(config.input) && !shape.wide_output;
  return {.m = m,
          .n = n,
          .k = k,
          .a = spaced(config.a, m, k, shape.a, shape.conjugate_a),
          .b = spaced(config.b, n, k, shape.b, shape.conjugate_b),
          .ldc = c.ld,
          .scalars = {.on_device = shape.device_scalars},
          .input = config.input,
          .output = keeps_type ? config.input : config.sum,
          .compute = compute_of(config.sum),
          .batch = shape.batch,
          .pointer_arrays = shape.pointer_arrays,
          .c_entries = c.entries};
}

std::string run(const KernelRow& kernel, const Schedule& schedule, const SpacedBatch& shape) {
  Problem problem = problem_of(kernel.config, shape);
  const auto [m, n, k] = shape.size;
  const int batch = shape.batch;
  Matrices a(problem.input, pitch_linear(problem.a.major, m, k), problem.a.ld, problem.a.entries.stride,
             batch, shape.a.alignment_bytes);
  Matrices b(problem.input, pitch_linear(problem.b.major, n, k), problem.b.ld, problem.b.entries.stride,
             batch, shape.b.alignment_bytes);
  Matrices c(problem.output, {m, n}, problem.ldc, problem.c_entries.stride, batch, shape.c.alignment_bytes);
  Matrices expected(problem.output, {m, n}, problem.ldc, problem.c_entries.stride, batch,
                    shape.c.alignment_bytes);
  std::minstd_rand random(m * 31 + n * 7 + k);
  a.fill(batch, random);
  b.fill(batch, random);
  if (shape.beta != 0) c.fill(batch, random);

  const Number turn{1, is_complex(problem.input) ? -2.0 : 0.0};
  const Number alpha = turn * static_cast<double>(shape.alpha);
  const Number beta = std::conj(turn) * static_cast<double>(shape.beta);
  for (int entry = 0; entry < batch; ++entry) {
    for (int i = 0; i < m * n; ++i) {
      const PitchLinear at{i % m, i / m};
      // Adding zero turns -0 into the kernel's +0.
      expected.set(
          entry, at,
          alpha * product_at(problem, a, b, entry, {i % m, i / m}) + beta * c.get(entry, at) + Number{});
    }
  }
  const DataType scalar = scalar_type(problem.compute);
  GuardedMatrix scalars(scalar, 2, size_of(scalar));
  scalars.set(0, alpha.real(), alpha.imag());
  scalars.set(1, beta.real(), beta.imag());
  problem.scalars.alpha = scalars.data();
  problem.scalars.beta = scalars.data() + size_of(scalar);

  std::vector<int> order(batch);
  std::iota(order.begin(), order.end(), 0);
  if (shape.shuffled) std::ranges::shuffle(order, random);
  std::vector<isa::sim::GlobalRange> ranges{{scalars.data(), scalars.size_bytes()}};
  std::vector<std::byte*> pointers;
  pointers.reserve(3 * order.size());
  const auto place = [&](const Matrices& matrices, DataType type, Entries& entries, bool is_used) -> void* {
    const bool may_join = is_packed(kernel.config) && matrices.has_no_gaps();
    if (is_used) matrices.allow(ranges, batch, shape.pointer_arrays && !may_join, &matrices == &c);
    if (!shape.pointer_arrays) return matrices.start(0);
    std::byte** array = pointers.data() + pointers.size();
    for (const int entry : order) pointers.push_back(matrices.start(entry) - size_of(type));
    if (is_used) ranges.push_back({array, order.size() * sizeof(std::byte*)});
    entries = {.offset = 1};
    return array;
  };
  problem.a.data = place(a, problem.input, problem.a.entries, shape.alpha != 0 && k > 0);
  problem.b.data = place(b, problem.input, problem.b.entries, shape.alpha != 0 && k > 0);
  problem.c = place(c, problem.output, problem.c_entries, true);

  const isa::sim::ScopedGlobalRanges allowed(ranges);
  MaybeError error = isa::allow_shared_bytes(kernel.entry(), kernel.shared_bytes);
  if (!error) error = kernel.launch(kernel, problem, schedule, nullptr);
  if (error) return error->message;
  return c.memory().same_as(expected.memory()) ? "exact" : "C or its padding is wrong";
}

}  // namespace tgblas::test
