#include "shim/lt/translate.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "layout/interleaved_order.hpp"
#include "shim/gemm_call.hpp"
#include "shim/process.hpp"

namespace tgblas::shim::lt {
namespace {

constexpr std::array<std::pair<int, DataType>, 9> data_types{{
    {CUDA_R_16F, DataType::f16},
    {CUDA_R_16BF, DataType::bf16},
    {CUDA_R_32F, DataType::f32},
    {CUDA_R_64F, DataType::f64},
    {CUDA_R_8I, DataType::i8},
    {CUDA_R_32I, DataType::i32},
    {CUDA_C_8I, DataType::ci8},
    {CUDA_C_32F, DataType::c32},
    {CUDA_C_64F, DataType::c64},
}};

struct Epilogue {
  int code;
  Activation activation = Activation::none;
  bool has_aux = false;
  bool has_bias = false;  // to add, or to store a gradient in
  BiasGradient gradient = BiasGradient::none;
};

constexpr std::array<Epilogue, 16> epilogues{{
    {CUBLASLT_EPILOGUE_DEFAULT},
    {CUBLASLT_EPILOGUE_BIAS, Activation::none, false, true},
    {CUBLASLT_EPILOGUE_RELU, Activation::relu},
    {CUBLASLT_EPILOGUE_RELU_BIAS, Activation::relu, false, true},
    {CUBLASLT_EPILOGUE_RELU_AUX, Activation::relu, true},
    {CUBLASLT_EPILOGUE_RELU_AUX_BIAS, Activation::relu, true, true},
    {CUBLASLT_EPILOGUE_GELU, Activation::gelu},
    {CUBLASLT_EPILOGUE_GELU_BIAS, Activation::gelu, false, true},
    {CUBLASLT_EPILOGUE_GELU_AUX, Activation::gelu, true},
    {CUBLASLT_EPILOGUE_GELU_AUX_BIAS, Activation::gelu, true, true},
    {CUBLASLT_EPILOGUE_DRELU, Activation::relu_backward, true},
    {CUBLASLT_EPILOGUE_DRELU_BGRAD, Activation::relu_backward, true, true, BiasGradient::of_c},
    {CUBLASLT_EPILOGUE_DGELU, Activation::gelu_backward, true},
    {CUBLASLT_EPILOGUE_DGELU_BGRAD, Activation::gelu_backward, true, true, BiasGradient::of_c},
    {CUBLASLT_EPILOGUE_BGRADA, Activation::none, false, true, BiasGradient::of_a},
    {CUBLASLT_EPILOGUE_BGRADB, Activation::none, false, true, BiasGradient::of_b},
}};

// A layout is a number of lines, ld apart: columns, rows, or strips.
struct Lines {
  std::int64_t count;
  std::int64_t length;
};

Lines lines_of(const Layout& layout) {
  if (layout.order == CUBLASLT_ORDER_COL) return {layout.columns, layout.rows};
  if (layout.order == CUBLASLT_ORDER_ROW) return {layout.rows, layout.columns};
  return {ceil_div<std::int64_t>(layout.columns, strip_columns),
          strip_elements(interleave_of(layout), layout.rows)};
}

// An ld that is never taken may be too short, but a Problem's may not.
std::int64_t pitch_of(const Layout& layout) {
  const Lines lines = lines_of(layout);
  return lines.count > 1 && lines.length > 0 ? layout.ld
                                             : std::max({layout.ld, lines.length, std::int64_t{1}});
}

MaybeObstacle check_size_of(const char* name, const char* subject, std::int64_t value, const char* rule,
                            std::int64_t right) {
  if (value == right) return {};
  return of(name, invalid(subject, value, rule, right));
}

MaybeObstacle check_shapes(const Descriptors& call) {
  const auto& [operation, a, b, c, d] = call;
  if (auto obstacle = check_transposition("TRANSA", operation.transa)) return obstacle;
  if (auto obstacle = check_transposition("TRANSB", operation.transb)) return obstacle;
  struct Expected {
    const char* name;
    const Layout* layout;
    bool is_transposed;
    std::int64_t rows;
    std::int64_t columns;
  };
  for (auto [name, layout, is_transposed, rows, columns] : {
           Expected{"Ddesc", &d, false, d.rows, d.columns},
           Expected{"Adesc", &a, operation.transa != CUBLAS_OP_N, d.rows, call.k()},
           Expected{"Bdesc", &b, operation.transb != CUBLAS_OP_N, call.k(), d.columns},
           Expected{"Cdesc", &c, false, d.rows, d.columns},
       }) {
    if (is_transposed) std::swap(rows, columns);
    constexpr const char* rule = "agree with the other layouts, and be";
    if (auto obstacle = check_layout(name, *layout, layout == &c)) return obstacle;
    if (auto obstacle = check_size_of(name, "'s ROWS", layout->rows, rule, rows)) return obstacle;
    if (auto obstacle = check_size_of(name, "'s COLS", layout->columns, rule, columns)) return obstacle;
    if (auto obstacle = check_size_of(name, "'s BATCH_COUNT", layout->batch, rule, d.batch)) return obstacle;
    if (layout->batch_mode != d.batch_mode)
      return of(name, unserved("'s BATCH_MODE", layout->batch_mode, "be Ddesc's"));
  }
  if (d.batch_mode != 0 && d.batch_mode != 1)
    return unserved("BATCH_MODE", d.batch_mode, "be STRIDED or POINTER_ARRAY");
  return {};
}

// `rows_are_outer` says that the layout's rows run along M or N, and its columns along K.
Operand operand_of(const void* data, const Layout& layout, int op, bool rows_are_outer) {
  const bool is_congruous = rows_are_outer == (layout.order == CUBLASLT_ORDER_COL);
  return {.data = data,
          .ld = pitch_of(layout),
          .major = is_congruous ? Major::congruous : Major::crosswise,
          .conjugate = op == CUBLAS_OP_C && is_complex(*data_type_of(layout.type)),
          .entries = {.stride = layout.stride},
          .interleave = interleave_of(layout)};
}

MaybeObstacle check_interleaving(const Descriptors& call, const Problem& problem) {
  const auto is_interleaved = [](const Operand& operand) { return operand.interleave != Interleave::none; };
  if (!is_interleaved(problem.a) && !is_interleaved(problem.b) && problem.c_interleave == Interleave::none)
    return {};
  if (is_interleaved(problem.a) && is_interleaved(problem.b) && problem.c_interleave == Interleave::col32 &&
      call.operation.transa == CUBLAS_OP_N && call.operation.transb != CUBLAS_OP_N &&
      problem.compute == Compute::i32)
    return {};
  return unserved("interleaved orders", {},
                  "come with COMPUTE_32I, TRANSA = N, TRANSB = T, A and B both interleaved, and D in COL32");
}

MaybeObstacle set_scalars(const Operation& operation, const Pointers& pointers, Problem& problem) {
  const auto vector = [&](const void* data, std::int64_t stride) {
    return Companion{.data = const_cast<void*>(data), .stride = stride};
  };
  static constexpr Complex<double> zero{};  // in every type
  switch (operation.pointer_mode) {
    case CUBLASLT_POINTER_MODE_HOST:
    case CUBLASLT_POINTER_MODE_DEVICE:
      problem.scalars = {pointers.alpha, pointers.beta,
                         operation.pointer_mode == CUBLASLT_POINTER_MODE_DEVICE};
      break;
    case CUBLASLT_POINTER_MODE_DEVICE_VECTOR:
      problem.fusion.alphas = vector(pointers.alpha, 0);
      problem.fusion.betas = vector(pointers.beta, 0);
      break;
    case CUBLASLT_POINTER_MODE_ALPHA_DEVICE_VECTOR_BETA_ZERO:
      problem.fusion.alphas = vector(pointers.alpha, 0);
      problem.scalars.beta = &zero;
      break;
    case CUBLASLT_POINTER_MODE_ALPHA_DEVICE_VECTOR_BETA_HOST:
      problem.fusion.alphas = vector(pointers.alpha, operation.alpha_stride);
      problem.scalars.beta = pointers.beta;
      break;
    default:
      return invalid("POINTER_MODE", operation.pointer_mode, "be a cublasLtPointerMode_t");
  }
  if (operation.alpha_stride != problem.fusion.alphas.stride)
    return unserved("ALPHA_VECTOR_BATCH_STRIDE", {}, "be 0 in this pointer mode");
  return {};
}

MaybeObstacle set_source(const Descriptors& call, const void* c, Problem& problem) {
  const Scalars& scalars = problem.scalars;
  const bool beta_is_zero = problem.fusion.betas.data == nullptr && !scalars.on_device &&
                            scalars.beta != nullptr &&
                            read_scalar(scalars.beta, scalar_type(problem)) == Complex<double>{};
  if (beta_is_zero || problem.m == 0 || problem.n == 0 || problem.batch == 0) return {};
  if (call.c.order != call.d.order) return invalid("Cdesc's ORDER", call.c.order, "be Ddesc's");
  const std::int64_t ld = pitch_of(call.c);
  if (c == problem.c && (ld != problem.ldc || (problem.batch > 1 && call.c.stride != call.d.stride)))
    return invalid("Cdesc", {}, "have Ddesc's LD and batch stride, where C is D");
  if (c == nullptr) return invalid("C", {}, "not be null, unless beta is 0 and on the host");
  problem.fusion.source = {.data = const_cast<void*>(c), .ld = ld, .stride = call.c.stride};
  return {};
}

MaybeObstacle set_epilogue(const Descriptors& call, Problem& problem) {
  const Operation& operation = call.operation;
  const auto* const epilogue = std::ranges::find(epilogues, operation.epilogue, &Epilogue::code);
  if (epilogue == epilogues.end()) return invalid("EPILOGUE", operation.epilogue, "be a cublasLtEpilogue_t");
  if (!epilogue->has_bias && operation.bias != nullptr)
    return invalid("BIAS_POINTER", {}, "be null for an epilogue without a bias");
  // cuBLASLt takes a spare one only where there is no activation that it could be meant for.
  if (!epilogue->has_aux && operation.aux != nullptr && epilogue->activation != Activation::none)
    return invalid("EPILOGUE_AUX_POINTER", {}, "be null for an activation without AUX");
  // No kernel runs for an empty D, so its gradient would stay unwritten.
  const std::int64_t gradient_length = epilogue->gradient == BiasGradient::of_b ? problem.n : problem.m;
  if (epilogue->gradient != BiasGradient::none && gradient_length > 0 && (problem.m == 0 || problem.n == 0))
    return invalid("D", {}, "not be empty, for an epilogue with a bias gradient");
  Fusion& fusion = problem.fusion;
  fusion.activation = epilogue->activation;
  fusion.bias_gradient = epilogue->gradient;
  if (epilogue->has_bias) {
    const DataType usual = problem.output == DataType::i8 ? DataType::f32 : problem.output;
    const auto type = operation.bias_type == -1 ? usual : data_type_of(operation.bias_type);
    if (!type)
      return unserved("BIAS_DATA_TYPE", operation.bias_type, "be a floating-point type of 16 bits or more");
    if (operation.bias == nullptr) return invalid("BIAS_POINTER", {}, "be set for this epilogue");
    fusion.bias = {.data = operation.bias, .stride = operation.bias_stride};
    fusion.bias_type = *type;
  }
  if (epilogue->has_aux) {
    if (operation.aux_type != -1 && (aux_is_bits(fusion.activation) || operation.aux_type != call.d.type))
      return unserved("EPILOGUE_AUX_DATA_TYPE", operation.aux_type, "be unset, or D's type for GELU");
    if (operation.aux == nullptr) return invalid("EPILOGUE_AUX_POINTER", {}, "be set for this epilogue");
    fusion.aux = {.data = operation.aux, .ld = operation.aux_ld, .stride = operation.aux_stride};
  }
  return {};
}

// A row-major D is the column-major transpose of D, which is the product of B and A.
MaybeObstacle transpose(Problem& problem) {
  Fusion& fusion = problem.fusion;
  if (fusion.alphas.data != nullptr || fusion.bias.data != nullptr || fusion.aux.data != nullptr)
    return unserved("a row-major D", {}, "come without a bias, an aux matrix or a vector of alphas");
  std::swap(problem.a, problem.b);
  std::swap(problem.m, problem.n);
  return {};
}

}  // namespace

Descriptors::Descriptors(Reader& reader, const RawDescriptors& raw) {
  reader.read("computeDesc", raw.operation, operation);
  reader.read("Adesc", raw.a, a);
  reader.read("Bdesc", raw.b, b);
  reader.read("Ddesc", raw.d, d);
  if (raw.c == raw.d || raw.c == nullptr) {
    c = d;
  } else {
    reader.read("Cdesc", raw.c, c);
  }
  if (EmulationLimits limits; operation.emulation != nullptr)
    reader.read("EMULATION_DESCRIPTOR", operation.emulation, limits);
}

std::optional<DataType> data_type_of(int code) {
  const auto* const found = std::ranges::find(data_types, code, &std::pair<int, DataType>::first);
  return found != data_types.end() ? std::optional(found->second) : std::nullopt;
}

MaybeObstacle check_transposition(const char* name, int op) {
  if (op == CUBLAS_OP_N || op == CUBLAS_OP_T || op == CUBLAS_OP_C) return {};
  return invalid(name, op, "be CUBLAS_OP_N, CUBLAS_OP_T or CUBLAS_OP_C");
}

MaybeObstacle check_layout(const char* name, const Layout& layout, bool may_repeat_a_line) {
  for (const auto& [subject, size] :
       {std::pair{"'s ROWS", layout.rows}, {"'s COLS", layout.columns}, {"'s BATCH_COUNT", layout.batch}}) {
    if (size < 0) return of(name, invalid(subject, size, "not be negative"));
    if (size > std::numeric_limits<int>::max())
      return of(name, unserved(subject, {}, "be at most 2147483647"));
  }
  if (layout.order < CUBLASLT_ORDER_COL || layout.order > CUBLASLT_ORDER_COL32_2R_4R4)
    return of(name, invalid("'s ORDER", layout.order, "be a cublasLtOrder_t"));
  const Lines lines = lines_of(layout);
  const bool has_one_line = lines.count <= 1 || (may_repeat_a_line && layout.ld == 0);
  const std::int64_t least = has_one_line ? 0 : lines.length;
  if (layout.ld < least) return of(name, invalid("'s LD", layout.ld, "be at least", least));
  return {};
}

void fill_in_epilogue_pointers(Operation& operation, void* stand_in) {
  const auto* const epilogue = std::ranges::find(epilogues, operation.epilogue, &Epilogue::code);
  if (epilogue == epilogues.end()) return;
  if (epilogue->has_bias && operation.bias == nullptr) operation.bias = stand_in;
  if (epilogue->has_aux && operation.aux == nullptr) operation.aux = stand_in;
}

std::optional<Problem> problem_of_types(int compute, int scale, int a, int b, int c, int d) {
  if (c != d) return std::nullopt;
  const bool narrows = d == CUDA_R_8I;
  std::optional<Problem> problem =
      to_problem({.types = {.a = a, .b = b, .c = narrows ? CUDA_R_32I : d, .compute = compute}}, {},
                 settings().allows_tf32());
  if (!problem) return std::nullopt;
  if (narrows) problem->output = DataType::i8;
  return data_type_of(scale) == scalar_type(*problem) ? problem : std::nullopt;
}

MaybeObstacle translate(const Descriptors& descriptors, const Pointers& pointers, Problem& problem) {
  const auto& [operation, a, b, c, d] = descriptors;
  const auto typed =
      problem_of_types(operation.compute_type, operation.scale_type, a.type, b.type, c.type, d.type);
  if (!typed && !data_type_of(a.type))
    return unserved("Adesc's TYPE", a.type, "be one that tgblas serves (FP8 and FP4 are not)");
  if (!typed)
    return unserved("the types of the matrices, the scalars and the sums", {}, "be a set that tgblas serves");
  if (auto obstacle = check_shapes(descriptors)) return obstacle;
  if (operation.sm_count_target < 0)
    return invalid("SM_COUNT_TARGET", operation.sm_count_target, "not be negative");

  problem = *typed;
  problem.m = d.rows;
  problem.n = d.columns;
  problem.k = descriptors.k();
  problem.a = operand_of(pointers.a, a, operation.transa, operation.transa == CUBLAS_OP_N);
  problem.b = operand_of(pointers.b, b, operation.transb, operation.transb != CUBLAS_OP_N);
  problem.c = pointers.d;
  problem.ldc = pitch_of(d);
  problem.c_interleave = interleave_of(d);
  problem.batch = d.batch;
  problem.pointer_arrays = d.batch_mode == 1;
  problem.c_entries = {.stride = d.stride};
  if (auto obstacle = check_interleaving(descriptors, problem)) return obstacle;
  if (auto obstacle = set_scalars(operation, pointers, problem)) return obstacle;
  if (auto obstacle = set_source(descriptors, pointers.c, problem)) return obstacle;
  if (auto obstacle = set_epilogue(descriptors, problem)) return obstacle;
  return d.order == CUBLASLT_ORDER_ROW ? transpose(problem) : std::nullopt;
}

}  // namespace tgblas::shim::lt
