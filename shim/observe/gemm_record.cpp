#include "shim/observe/gemm_record.hpp"

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

namespace tgblas::shim {
namespace {

constexpr int full_alignment = 256;

std::string_view types_of(const Problem& problem) {
  const bool widens = problem.output == DataType::f32;
  switch (problem.input) {
    case DataType::f16:
      if (problem.compute == Compute::f16) return "f16acc16";
      return widens ? "f16out32" : "f16";
    case DataType::bf16:
      return widens ? "bf16out32" : "bf16";
    case DataType::f32:
      if (problem.compute == Compute::tf32) return "tf32";
      return problem.may_emulate ? "f32emu" : "f32";
    case DataType::i8:
      if (problem.output == DataType::i8) return "i8out8";
      return widens ? "i8out32" : "i8";
    default:
      return tgblas::name_of(problem.input);
  }
}

std::string_view ops_of(const Problem& problem) {
  constexpr std::array names{"NN", "NT", "NC", "TN", "TT", "TC", "CN", "CT", "CC"};
  const auto op = [&](const Operand& operand, Major untransposed) {
    if (operand.major == untransposed) return 0;
    return operand.conjugate && is_complex(problem.input) ? 2 : 1;
  };
  return names.at(3 * op(problem.a, Major::congruous) + op(problem.b, Major::crosswise));
}

// CUBLASLT_EPILOGUE_*, in lower case.
std::string_view epilogue_of(const Fusion& fusion) {
  constexpr std::array plain{"none", "bias"};
  constexpr std::array relu{"relu", "relu_bias", "relu_aux", "relu_aux_bias"};
  constexpr std::array gelu{"gelu", "gelu_bias", "gelu_aux", "gelu_aux_bias"};
  const int bias = fusion.adds_bias() ? 1 : 0;
  const int aux = fusion.aux.data != nullptr ? 2 : 0;
  const bool sums_c = fusion.bias_gradient == BiasGradient::of_c;
  if (fusion.bias_gradient == BiasGradient::of_a) return "bgrada";
  if (fusion.bias_gradient == BiasGradient::of_b) return "bgradb";
  switch (fusion.activation) {
    case Activation::relu:
      return relu.at(aux + bias);
    case Activation::gelu:
      return gelu.at(aux + bias);
    case Activation::relu_backward:
      return sums_c ? "drelu_bgrad" : "drelu";
    case Activation::gelu_backward:
      return sums_c ? "dgelu_bgrad" : "dgelu";
    default:
      return plain.at(bias);
  }
}

// Any beta but 0 and 1 takes the same path, so one value stands for them all.
std::string_view beta_of(const Problem& problem) {
  if (problem.fusion.betas.data != nullptr) return "1";
  if (problem.scalars.on_device) return "0";
  const Complex<double> beta = read_scalar(problem.scalars.beta, scalar_type(problem));
  if (beta == Complex<double>{0}) return "0";
  if (beta == Complex<double>{1}) return "1";
  return problem.input == DataType::i8 ? "2" : "0.5";
}

int alignment_of(const void* data) {
  const std::uintptr_t address = reinterpret_cast<std::uintptr_t>(data) | full_alignment;
  return static_cast<int>(address & -address);
}

using Field = std::pair<std::string_view, std::string>;

// An empty value stands for the default.
std::vector<Field> fields_of(const GemmRecord& record) {
  using std::to_string;
  const GemmShape& shape = record.shape;
  const auto yes_no = [](bool yes) { return yes ? "yes" : "no"; };
  const auto stride = [&](const MatrixRecord& matrix) {
    return shape.batch > 1 && !record.pointer_arrays ? to_string(matrix.stride) : "";
  };
  const auto alignment = [](int bytes) { return bytes > 0 ? to_string(bytes) : ""; };
  return {{"types", std::string(shape.types)},
          {"ops", std::string(shape.ops)},
          {"m", to_string(shape.m)},
          {"n", to_string(shape.n)},
          {"k", to_string(shape.k)},
          {"batch", to_string(shape.batch)},
          {"pointer_arrays", yes_no(record.pointer_arrays)},
          {"api", record.through_lt ? "lt" : "cublas"},
          {"epilogue", std::string(shape.epilogue)},
          {"lda", to_string(record.a.ld)},
          {"ldb", to_string(record.b.ld)},
          {"ldc", to_string(record.c.ld)},
          {"stride_a", stride(record.a)},
          {"stride_b", stride(record.b)},
          {"stride_c", stride(record.c)},
          {"align_a", alignment(record.a.alignment)},
          {"align_b", alignment(record.b.alignment)},
          {"align_c", alignment(record.c.alignment)},
          {"beta", std::string(record.beta)},
          {"scalars", std::string(record.scalars)},
          {"separate_c", yes_no(record.separate_c)},
          {"bias_type", std::string(record.bias_type)},
          {"align_bias", alignment(record.bias_alignment)},
          {"pedantic", yes_no(record.pedantic)},
          {"workspace", to_string(record.workspace_bytes)}};
}

}  // namespace

GemmRecord record_of(Routine routine, const Problem& problem, std::int64_t workspace_bytes) {
  // A case file has no epilogue for pointer arrays, and no vector of complex alphas.
  Fusion fusion = problem.pointer_arrays ? Fusion{} : problem.fusion;
  if (is_complex(problem.input)) fusion.alphas = {};
  // It knows neither the increments of a gemv nor the interleaved orders: they become tight lines.
  const auto matrix = [&](const void* data, std::int64_t ld, const Entries& entries, std::int64_t line) {
    return MatrixRecord{.ld = problem.c_interleave == Interleave::none ? std::max(ld, line) : line,
                        .stride = problem.batch > 1 ? entries.stride : 0,
                        .alignment = problem.pointer_arrays ? 0 : alignment_of(data)};
  };
  const auto operand = [&](const Operand& of, std::int64_t side) {
    return matrix(of.data, of.ld, of.entries, of.major == Major::congruous ? side : problem.k);
  };
  const bool has_bias = fusion.bias.data != nullptr;
  const std::string_view where_scalars_are = problem.scalars.on_device ? "device" : "host";
  return {.shape = {types_of(problem), ops_of(problem), problem.m, problem.n, problem.k, problem.batch,
                    epilogue_of(fusion)},
          .through_lt = std::string_view(name_of(routine)).starts_with("cublasLt"),
          .pointer_arrays = problem.pointer_arrays,
          .a = operand(problem.a, problem.m),
          .b = operand(problem.b, problem.n),
          .c = matrix(problem.c, problem.ldc, problem.c_entries, problem.m),
          .beta = beta_of(problem),
          .scalars = fusion.alphas.data != nullptr ? "per-row" : where_scalars_are,
          .separate_c = fusion.source.data != nullptr,
          .bias_type = has_bias ? tgblas::name_of(fusion.bias_type) : "",
          .bias_alignment = has_bias ? alignment_of(fusion.bias.data) : 0,
          .pedantic = problem.pedantic,
          .workspace_bytes = workspace_bytes};
}

double flops_of(const Problem& problem) {
  double flops = is_complex(problem.input) ? 8 : 2;
  for (const std::int64_t side : {problem.m, problem.n, problem.k, problem.batch}) {
    flops *= static_cast<double>(side);
  }
  return flops;
}

std::string name_of(const GemmShape& shape) {
  using std::to_string;
  std::string name = std::string(shape.types).append(" ").append(shape.ops);
  name += " " + to_string(shape.m) + "x" + to_string(shape.n) + "x" + to_string(shape.k);
  if (shape.batch > 1) name += " batch " + to_string(shape.batch);
  if (shape.epilogue != "none") name.append(" ").append(shape.epilogue);
  return name;
}

std::string csv_header() {
  std::string line = "name,";
  for (const Field& field : fields_of({})) line.append(field.first).append(",");
  return line;
}

std::string csv_row(const GemmRecord& record) {
  std::string line = name_of(record.shape) + ",";
  std::ranges::replace(line, ' ', '_');
  for (const Field& field : fields_of(record)) line.append(field.second).append(",");
  return line;
}

std::string replay_line(const GemmRecord& record) {
  std::string line = "tgblas validate --call ";
  for (const auto& [name, value] : fields_of(record)) {
    if (value.empty() || value == "no" || value == "none") continue;
    line.append(name).append("=").append(value).append(",");
  }
  line.pop_back();
  return line;
}

}  // namespace tgblas::shim
