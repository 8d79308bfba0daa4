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

// The wording of a refusal stays out of line, so that the test before it is a few instructions.
template <class Refusal>
[[gnu::cold, gnu::noinline]] MaybeError refuse(const Refusal& refusal) {
  return refusal();
}

MaybeError check_shape(const Problem& problem) {
  const Size m{"m", problem.m};
  const Size n{"n", problem.n};
  const Size k{"k", problem.k};
  for (const Size size : {m, n, k, Size{"batchCount", problem.batch}}) {
    if (auto error = check_size(size)) return error;
  }
  if (problem.c_interleave != Interleave::none) return {};  // Those orders have rules of their own.
  const Size column_of_a = problem.a.major == Major::congruous ? m : k;
  const Size column_of_b = problem.b.major == Major::congruous ? n : k;
  if (auto error = check_leading_dimension({"lda", problem.a.ld}, column_of_a)) return error;
  if (auto error = check_leading_dimension({"ldb", problem.b.ld}, column_of_b)) return error;
  if (problem.fusion.source.data != nullptr) {
    if (auto error = check_leading_dimension({"the source's ld", problem.fusion.source.ld}, m)) return error;
  }
  return check_leading_dimension({"ldc", problem.ldc}, m);
}

bool is_empty(const Problem& problem) { return problem.m == 0 || problem.n == 0 || problem.batch == 0; }

// A scalar on the device cannot be read without synchronising, so only the kernel learns its value.
bool is_known_to_be(double value, const void* scalar, const Problem& problem) {
  return !problem.scalars.on_device && read_scalar(scalar, scalar_type(problem)) == Complex<double>{value};
}

bool beta_is(double value, const Problem& problem) {
  return problem.fusion.betas.data == nullptr && is_known_to_be(value, problem.scalars.beta, problem);
}

// The gradient of an operand needs k, whatever alpha is.
bool forms_product(const Problem& problem) {
  const Fusion& fusion = problem.fusion;
  return problem.k > 0 &&
         (fusion.alphas.data != nullptr || fusion.bias_gradient == BiasGradient::of_a ||
          fusion.bias_gradient == BiasGradient::of_b || !is_known_to_be(0, problem.scalars.alpha, problem));
}

bool has_separate_source(const Problem& problem) {
  const Companion& source = problem.fusion.source;
  const bool is_c = source.data == problem.c && source.ld == problem.ldc &&
                    (problem.batch == 1 || source.stride == problem.c_entries.stride);
  return source.data != nullptr && !is_c && !beta_is(0, problem);
}

bool changes_c(const Problem& problem) {
  const Fusion& fusion = problem.fusion;
  return forms_product(problem) || !beta_is(1, problem) || has_separate_source(problem) ||
         fusion.bias.data != nullptr || fusion.bias_gradient != BiasGradient::none ||
         fusion.activation != Activation::none;
}

MaybeError check_fused_types(const Problem& problem) {
  const Fusion& fusion = problem.fusion;
  const auto lacks = [&](std::string_view what) {
    return Error{
        ErrorKind::not_supported,
        std::string("a C of type ").append(name_of(problem.output)).append(" takes no ").append(what)};
  };
  const bool has_bias = fusion.bias.data != nullptr || fusion.bias_gradient != BiasGradient::none;
  if (is_complex(problem.output) || problem.output == DataType::i32) {
    if (has_bias || fusion.activation != Activation::none) return lacks("bias or activation");
  }
  const bool trains = fusion.aux.data != nullptr || is_backward(fusion.activation) ||
                      fusion.bias_gradient != BiasGradient::none;
  if (trains && problem.input == DataType::i8)
    return Error{ErrorKind::not_supported, "int8 operands take no aux matrix and no gradient"};
  if (trains && problem.pointer_arrays)
    return Error{ErrorKind::not_supported, "pointer arrays take no aux matrix and no gradient"};
  if (problem.compute == Compute::f16 && (fusion.alphas.data != nullptr || fusion.betas.data != nullptr))
    return Error{ErrorKind::not_supported, "a scalar for each row cannot be of type f16"};
  const DataType type = fusion.bias_type;
  const bool fits = problem.output == DataType::f64
                        ? type == DataType::f64
                        : type == DataType::f32 || type == DataType::f16 || type == DataType::bf16;
  if (has_bias && !fits) return lacks(std::string("bias of type ").append(name_of(type)));
  return {};
}

MaybeError check_aux(const Problem& problem) {
  const Fusion& fusion = problem.fusion;
  const Companion& aux = fusion.aux;
  if (fusion.activation == Activation::none || (aux.data == nullptr && !is_backward(fusion.activation)))
    return {};
  const bool is_bits = aux_is_bits(fusion.activation);
  if (auto error = check_pointer("aux", aux.data, is_bits ? 1 : size_of(problem.output))) return error;
  for (const Size bits : {Size{"aux ld", aux.ld}, Size{"aux stride", problem.batch > 1 ? aux.stride : 0}}) {
    if (is_bits && bits.value % 8 != 0)
      return broken_rule(bits.name, std::to_string(bits.value), "be a multiple of 8",
                         ErrorKind::not_supported);
  }
  return check_leading_dimension({"aux ld", aux.ld}, {"m", problem.m});
}

MaybeError check_fusion(const Problem& problem) {
  const Fusion& fusion = problem.fusion;
  if (auto error = check_fused_types(problem)) return error;
  if (has_separate_source(problem)) {
    const int alignment = problem.pointer_arrays ? bytes_of<void*> : size_of(problem.output);
    if (auto error = check_pointer("C", fusion.source.data, alignment)) return error;
  }
  if (fusion.bias.data != nullptr || fusion.bias_gradient != BiasGradient::none) {
    if (auto error = check_pointer("bias", fusion.bias.data, size_of(fusion.bias_type))) return error;
  }
  // The entries would write over each other's gradients, in no fixed order.
  const std::int64_t length = fusion.bias_gradient == BiasGradient::of_b ? problem.n : problem.m;
  if (fusion.bias_gradient != BiasGradient::none && problem.batch > 1 && fusion.bias.stride < length &&
      fusion.bias.stride > -length) {
    return broken_rule("bias stride", std::to_string(fusion.bias.stride),
                       "be at least " + std::to_string(length) + " for a batch's gradients",
                       ErrorKind::not_supported);
  }
  return check_aux(problem);
}

}  // namespace

Error broken_rule(std::string_view argument, std::string_view value, std::string_view rule, ErrorKind kind) {
  return {kind, std::string(argument).append(" = ").append(value).append(", but it must ").append(rule)};
}

MaybeError check_size(Size size) {
  if (size.value >= 0) return {};
  return refuse([=] { return broken_rule(size.name, std::to_string(size.value), "not be negative"); });
}

MaybeError check_limit(Size size) {
  constexpr int most = std::numeric_limits<int>::max();
  if (size.value <= most) return {};
  return refuse([=] {
    return broken_rule(size.name, std::to_string(size.value), "be at most " + std::to_string(most),
                       ErrorKind::not_supported);
  });
}

MaybeError check_leading_dimension(Size ld, Size column) {
  const std::int64_t least = std::max<std::int64_t>(1, column.value);
  if (ld.value >= least) return {};
  return refuse([=] {
    return broken_rule(ld.name, std::to_string(ld.value),
                       "be at least max(1, " + std::string(column.name) + ") = " + std::to_string(least));
  });
}

MaybeError check_pointer(const char* name, const void* pointer, int alignment) {
  const auto address = reinterpret_cast<std::uintptr_t>(pointer);
  if (pointer != nullptr && (address & (alignment - 1)) == 0) return {};
  return refuse([=] {
    if (pointer == nullptr) return broken_rule(name, "null", "point to data");
    return broken_rule(name, in_hexadecimal(address),
                       "be a multiple of the element size, " + std::to_string(alignment),
                       ErrorKind::not_supported);
  });
}

MaybeError check_pointers(const Problem& problem, const MatrixNames& names) {
  if (is_empty(problem)) return {};

  const auto check_scalar = [&](const char* name, const void* scalar, const Companion& vector) {
    const int size = size_of(scalar_type(problem));
    return vector.data != nullptr ? check_pointer(name, vector.data, size)
                                  : check_pointer(name, scalar, problem.scalars.on_device ? size : 1);
  };
  if (auto error = check_scalar("alpha", problem.scalars.alpha, problem.fusion.alphas)) return error;
  if (auto error = check_scalar("beta", problem.scalars.beta, problem.fusion.betas)) return error;

  // The entries of a pointer array are on the device, out of the host's sight.
  const auto alignment = [&](DataType type) {
    return problem.pointer_arrays ? bytes_of<void*> : size_of(type);
  };
  if (forms_product(problem)) {
    if (auto error = check_pointer(names.a, problem.a.data, alignment(problem.input))) return error;
    if (auto error = check_pointer(names.b, problem.b.data, alignment(problem.input))) return error;
  }
  if (!changes_c(problem)) return {};
  if (auto error = check_pointer(names.c, problem.c, alignment(problem.output))) return error;
  return check_fusion(problem);
}

MaybeError check(const Problem& problem) {
  if (auto error = check_shape(problem)) return error;
  return check_pointers(problem, {});
}

std::optional<Problem> normalise(const Problem& checked) {
  std::optional<Problem> simplest = checked;  // the only one returned, which is then never copied
  if (is_empty(checked) || !changes_c(checked)) {
    simplest.reset();
    return simplest;
  }
  Problem& problem = *simplest;
  Fusion& fusion = problem.fusion;
  if (!forms_product(problem)) {
    problem.k = 0;
    fusion.alphas = {};
  }
  if (!has_separate_source(problem)) fusion.source = {};
  if (fusion.activation == Activation::none) fusion.aux = {};
  // A stride that is never taken must not count against the alignment.
  if (problem.batch == 1) {
    problem.a.entries.stride = problem.b.entries.stride = problem.c_entries.stride = 0;
    fusion.source.stride = fusion.aux.stride = 0;
  }
  return simplest;
}

void straighten_vectors(Problem& problem) {
  constexpr std::int64_t cache_line = 64;  // elements
  if (problem.k <= cache_line || (problem.input != DataType::f16 && problem.input != DataType::bf16)) return;
  const auto straighten = [&](Operand& operand, std::int64_t rows) {
    if (rows != 1 || (operand.major == Major::congruous && operand.ld != 1)) return;
    operand.major = Major::crosswise;
    operand.ld = ceil_div(problem.k, cache_line) * cache_line;
  };
  straighten(problem.a, problem.m);
  straighten(problem.b, problem.n);
}

MaybeError check_limits(const Problem& problem) {
  for (const Size size :
       {Size{"m", problem.m}, {"n", problem.n}, {"k", problem.k}, {"batchCount", problem.batch}}) {
    if (auto error = check_limit(size)) return error;
  }
  return {};
}

}  // namespace tgblas
