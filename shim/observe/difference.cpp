// Every element is compared. What rounding may do to one depends on its row of A and column of B, so
// those are fetched only for the suspects: the element that is furthest off in each section of C.
#include "shim/observe/difference.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <optional>
#include <utility>
#include <vector>

#include "shim/observe/device_data.hpp"

namespace tgblas::shim {
namespace {

constexpr int sections = 32;
constexpr std::int64_t bytes_at_once = 8 << 20;
constexpr double infinity = std::numeric_limits<double>::infinity();

struct Format {
  double step = 0;   // from one value to the next, relative to it, at most
  double least = 0;  // a difference that underflow, or the rounding of an integer, explains
  double most = infinity;
};

Format format_of(DataType type) {
  switch (type) {
    case DataType::f16:
      return {0x1p-10, 0x1p-20, 0x1p16};
    case DataType::bf16:
      return {0x1p-7, 0x1p-120, 0x1p128};
    case DataType::f32:
    case DataType::c32:
      return {0x1p-23, 0x1p-120, 0x1p128};
    case DataType::f64:
    case DataType::c64:
      return {0x1p-52, 0x1p-1016, std::numeric_limits<double>::max()};
    default:
      return {.least = type == DataType::i8 ? 1.0 : 0.0};
  }
}

// Infinity counts as the next value after the largest. A NaN is the same as another, and far from all else.
double gap_between(double ours, double theirs, const Format& format) {
  if (std::isnan(ours) || std::isnan(theirs)) return std::isnan(ours) == std::isnan(theirs) ? 0 : infinity;
  return std::abs(std::clamp(ours, -format.most, format.most) -
                  std::clamp(theirs, -format.most, format.most));
}

struct Suspect {
  Element at;
  double gap = 0;
  double size = 0;    // of cuBLAS's value, or 0 if that is not finite
  double excess = 0;  // over what the last rounding explains
};

Suspect suspect_of(const Element& at, const Format& format) {
  const double gap = std::max(gap_between(at.ours.real(), at.theirs.real(), format),
                              gap_between(at.ours.imag(), at.theirs.imag(), format));
  const double parts = std::abs(at.theirs.real()) + std::abs(at.theirs.imag());
  const double size = std::isfinite(parts) ? parts : 0;
  return {at, gap, size, gap - 2 * format.step * size - format.least};
}

// One for each section, and last the widest gap of all, which the last rounding may well explain.
using Suspects = std::array<std::optional<Suspect>, sections + 1>;

Suspects find_suspects(const Problem& problem, const void* theirs, isa::Stream stream) {
  const int bytes = size_of(problem.output);
  const Format format = format_of(problem.output);
  const std::array starts{Starts(problem.c, problem.c_entries, problem.output, problem, stream),
                          Starts(theirs, problem.c_entries, problem.output, problem, stream)};
  const std::int64_t line_bytes = problem.m * bytes;
  const std::int64_t pitch = problem.ldc * bytes;
  const std::int64_t section_length = ceil_div<std::int64_t>(problem.m * problem.n * problem.batch, sections);
  std::array<std::vector<std::byte>, 2> host;
  Suspects suspects;

  // `line` counts the columns of the whole batch.
  const auto compare_line = [&](std::int64_t line, const std::byte* our_line, const std::byte* their_line) {
    for (std::int64_t row = 0; row < problem.m; ++row) {
      const std::byte* const at = our_line + row * bytes;
      row += (std::mismatch(at, our_line + line_bytes, their_line + row * bytes).first - at) / bytes;
      if (row == problem.m) break;
      const Suspect found = suspect_of(
          {line / problem.n, row, line % problem.n, value_at(our_line + row * bytes, problem.output),
           value_at(their_line + row * bytes, problem.output)},
          format);
      std::optional<Suspect>& worst = suspects.at((line * problem.m + row) / section_length);
      if (found.gap == 0) continue;
      if (!worst || found.excess > worst->excess) worst = found;
      if (!suspects.back() || found.gap > suspects.back()->gap) suspects.back() = found;
    }
  };
  const auto compare_run = [&](std::int64_t entry, std::int64_t column, std::int64_t columns) {
    for (const int side : {0, 1}) {
      fetch_lines(starts.at(side)[entry] + column * pitch, pitch, line_bytes, columns, stream, host.at(side));
    }
    for (std::int64_t line = 0; line < columns; ++line) {
      const std::byte* const our_line = &host[0][line * line_bytes];
      const std::byte* const their_line = &host[1][line * line_bytes];
      if (std::memcmp(our_line, their_line, line_bytes) != 0)
        compare_line(entry * problem.n + column + line, our_line, their_line);
    }
  };
  for_runs_of_columns(problem, std::max<std::int64_t>(1, bytes_at_once / line_bytes), compare_run);
  return suspects;
}

// The k values of a row of A, or of a column of B.
std::vector<Value> along_k(const Problem& problem, const Operand& operand, std::int64_t entry,
                           std::int64_t index, isa::Stream stream) {
  const int bytes = size_of(problem.input);
  const bool is_line = operand.major == Major::crosswise;
  const Starts starts(operand.data, operand.entries, problem.input, problem, stream);
  std::vector<std::byte> host;
  fetch_lines(starts[entry] + index * (is_line ? operand.ld : 1) * bytes, (is_line ? 1 : operand.ld) * bytes,
              bytes, problem.k, stream, host);
  std::vector<Value> values(problem.k);
  for (std::int64_t inner = 0; inner < problem.k; ++inner) {
    const Value value = value_at(&host[inner * bytes], problem.input);
    values[inner] = operand.conjugate ? std::conj(value) : value;
  }
  return values;
}

Value alpha_for(const Problem& problem, const Element& at, isa::Stream stream) {
  const DataType type = scalar_type(problem);
  const Companion& alphas = problem.fusion.alphas;
  const auto* alpha = static_cast<const std::byte*>(problem.scalars.alpha);
  if (alphas.data != nullptr) {
    alpha = static_cast<const std::byte*>(alphas.data) + (at.entry * alphas.stride + at.row) * size_of(type);
  } else if (!problem.scalars.on_device) {
    return value_at(alpha, type);
  }
  std::vector<std::byte> host;
  fetch_lines(alpha, size_of(type), size_of(type), 1, stream, host);
  return value_at(host.data(), type);
}

// What the roundings of a sum scale with: the length of its terms, and its largest partial sum.
double size_of_sum(const Problem& problem, const Element& at, isa::Stream stream) {
  const double alpha = std::abs(alpha_for(problem, at, stream));
  if (alpha == 0) return 0;
  const std::vector<Value> a = along_k(problem, problem.a, at.entry, at.row, stream);
  const std::vector<Value> b = along_k(problem, problem.b, at.entry, at.column, stream);
  Value sum;
  double length = 0;
  double largest = 0;
  for (std::int64_t inner = 0; inner < problem.k; ++inner) {
    const Value term = a[inner] * b[inner];
    sum += term;
    length = std::hypot(length, std::abs(term));
    largest = std::max(largest, std::abs(sum));
  }
  return alpha * (length + largest);
}

// Relative to the size of the sum. cuBLAS may keep partial sums in C's type, and where the caller allows
// TF32 it may have been allowed bf16.
double tolerance_of(const Problem& problem) {
  if (problem.output == DataType::i32) return 0;
  const auto k = static_cast<double>(problem.k);
  const double step = std::max(format_of(problem.output).step, problem.compute == Compute::tf32 ? 0x1p-8 : 0);
  if (problem.compute == Compute::f16) return (4 + std::sqrt(k)) * step;
  return 4 * step + (k + 8) * std::min(0x1p-23, step > 0 ? step : 1);
}

// The libraries approximate GELU's tanh, each in its own way.
double slack_for_activation(Activation activation, double sum) {
  constexpr double tanh_error = 2e-3;
  return activation == Activation::gelu || activation == Activation::gelu_backward ? tanh_error * (1 + sum)
                                                                                   : 0;
}

}  // namespace

Difference worst_difference(const Problem& problem, const void* theirs, isa::Stream stream) {
  Difference worst;
  for (const std::optional<Suspect>& suspect : find_suspects(problem, theirs, stream)) {
    if (!suspect) continue;
    const double sum = size_of_sum(problem, suspect->at, stream);
    if (!std::isfinite(sum))
      continue;  // With such operands, the order of the sum decides between NaN and infinity.
    const double allowed = tolerance_of(problem) * sum + slack_for_activation(problem.fusion.activation, sum);
    const Difference found{suspect->gap / std::max(sum, suspect->size), suspect->excess > allowed,
                           suspect->at};
    if (std::pair(found.is_mismatch, found.relative) > std::pair(worst.is_mismatch, worst.relative))
      worst = found;
  }
  return worst;
}

}  // namespace tgblas::shim
