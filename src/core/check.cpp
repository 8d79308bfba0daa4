#include "core/check.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdint>
#include <limits>

namespace tgblas {
namespace {

std::string in_hexadecimal(std::uintptr_t address) {
  std::array<char, 2 * sizeof address> digits{};
  return "0x" + std::string(digits.data(), std::to_chars(digits.begin(), digits.end(), address, 16).ptr);
}

MaybeError check_shape(const Problem& problem) {
  const Size m{"m", problem.m};
  const Size n{"n", problem.n};
  const Size k{"k", problem.k};
  for (const Size size : {m, n, k, Size{"batchCount", problem.batch}}) {
    if (auto error = check_size(size)) return error;
  }
  const Size column_of_a = problem.a.major == Major::congruous ? m : k;
  const Size column_of_b = problem.b.major == Major::congruous ? n : k;
  if (auto error = check_leading_dimension({"lda", problem.a.ld}, column_of_a)) return error;
  if (auto error = check_leading_dimension({"ldb", problem.b.ld}, column_of_b)) return error;
  return check_leading_dimension({"ldc", problem.ldc}, m);
}

bool is_empty(const Problem& problem) { return problem.m == 0 || problem.n == 0 || problem.batch == 0; }

// A scalar on the device cannot be read without synchronising, so only the kernel learns its value.
bool is_known_to_be(double value, const void* scalar, const Problem& problem) {
  return !problem.scalars.on_device &&
         read_scalar(scalar, scalar_type(problem.compute)) == Complex<double>{value};
}

bool forms_product(const Problem& problem) {
  return problem.k > 0 && !is_known_to_be(0, problem.scalars.alpha, problem);
}

bool changes_c(const Problem& problem) {
  return forms_product(problem) || !is_known_to_be(1, problem.scalars.beta, problem);
}

}  // namespace

Error broken_rule(std::string_view argument, std::string_view value, std::string_view rule, ErrorKind kind) {
  return {kind, std::string(argument).append(" = ").append(value).append(", but it must ").append(rule)};
}

MaybeError check_size(Size size) {
  if (size.value >= 0) return {};
  return broken_rule(size.name, std::to_string(size.value), "not be negative");
}

MaybeError check_limit(Size size) {
  constexpr int most = std::numeric_limits<int>::max();
  if (size.value <= most) return {};
  return broken_rule(size.name, std::to_string(size.value), "be at most " + std::to_string(most),
                     ErrorKind::not_supported);
}

MaybeError check_leading_dimension(Size ld, Size column) {
  const std::int64_t least = std::max<std::int64_t>(1, column.value);
  if (ld.value >= least) return {};
  return broken_rule(ld.name, std::to_string(ld.value),
                     "be at least max(1, " + std::string(column.name) + ") = " + std::to_string(least));
}

MaybeError check_pointer(const char* name, const void* pointer, int alignment) {
  if (pointer == nullptr) return broken_rule(name, "null", "point to data");
  const auto address = reinterpret_cast<std::uintptr_t>(pointer);
  if (address % alignment == 0) return {};
  return broken_rule(name, in_hexadecimal(address),
                     "be a multiple of the element size, " + std::to_string(alignment),
                     ErrorKind::not_supported);
}

MaybeError check_pointers(const Problem& problem, const MatrixNames& names) {
  if (is_empty(problem)) return {};

  const int scalar_alignment = problem.scalars.on_device ? size_of(scalar_type(problem.compute)) : 1;
  if (auto error = check_pointer("alpha", problem.scalars.alpha, scalar_alignment)) return error;
  if (auto error = check_pointer("beta", problem.scalars.beta, scalar_alignment)) return error;

  // The entries of a pointer array are on the device, out of the host's sight.
  const auto alignment = [&](DataType type) {
    return problem.pointer_arrays ? bytes_of<void*> : size_of(type);
  };
  if (forms_product(problem)) {
    if (auto error = check_pointer(names.a, problem.a.data, alignment(problem.input))) return error;
    if (auto error = check_pointer(names.b, problem.b.data, alignment(problem.input))) return error;
  }
  if (!changes_c(problem)) return {};
  return check_pointer(names.c, problem.c, alignment(problem.output));
}

MaybeError check(const Problem& problem) {
  if (auto error = check_shape(problem)) return error;
  return check_pointers(problem, {});
}

std::optional<Problem> normalise(Problem problem) {
  if (is_empty(problem) || !changes_c(problem)) return std::nullopt;
  if (!forms_product(problem)) problem.k = 0;
  // A stride that is never taken must not count against the alignment.
  if (problem.batch == 1) problem.a.entries.stride = problem.b.entries.stride = problem.c_entries.stride = 0;
  return problem;
}

MaybeError check_limits(const Problem& problem) {
  for (const Size size :
       {Size{"m", problem.m}, {"n", problem.n}, {"k", problem.k}, {"batchCount", problem.batch}}) {
    if (auto error = check_limit(size)) return error;
  }
  return {};
}

}  // namespace tgblas
