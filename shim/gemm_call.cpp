#include "shim/gemm_call.hpp"

#include <algorithm>
#include <array>

#include "core/check.hpp"
#include "shim/process.hpp"

namespace tgblas::shim {
namespace {

struct ComputeType {
  int code;
  Compute compute;
  bool pedantic = false;
};

// Newer than the oldest headers that tgblas builds with.
constexpr int compute_32f_emulated = 78;
constexpr int compute_64f_emulated = 79;
constexpr int algo_autotune = 999;
constexpr int math_32f_emulated = 4;

// A type that allows less precision, or emulation, gets the nearest arithmetic that is no worse.
constexpr std::array<ComputeType, 19> compute_types{{
    {CUBLAS_COMPUTE_32F, Compute::f32},
    {CUBLAS_COMPUTE_32F_PEDANTIC, Compute::f32, true},
    {CUBLAS_COMPUTE_32F_FAST_TF32, Compute::tf32},
    {CUBLAS_COMPUTE_32F_FAST_16F, Compute::tf32},
    {CUBLAS_COMPUTE_32F_FAST_16BF, Compute::tf32},
    {compute_32f_emulated, Compute::f32},
    {CUBLAS_COMPUTE_16F, Compute::f16},
    {CUBLAS_COMPUTE_16F_PEDANTIC, Compute::f16, true},
    {CUBLAS_COMPUTE_64F, Compute::f64},
    {CUBLAS_COMPUTE_64F_PEDANTIC, Compute::f64, true},
    {compute_64f_emulated, Compute::f64},
    {CUBLAS_COMPUTE_32I, Compute::i32},
    {CUBLAS_COMPUTE_32I_PEDANTIC, Compute::i32, true},
    // Before cuBLAS 11, a data type stood for the compute type.
    {CUDA_R_32F, Compute::f32},
    {CUDA_R_16F, Compute::f16},
    {CUDA_R_64F, Compute::f64},
    {CUDA_R_32I, Compute::i32},
    {CUDA_C_32F, Compute::f32},
    {CUDA_C_64F, Compute::f64},
}};

struct ServedTypes {
  int input_code;
  int output_code;
  DataType precision;  // of the compute type, which is the same for real and complex matrices
  DataType input;
  DataType output;
};

constexpr std::array<ServedTypes, 12> served_types{{
    {CUDA_R_16F, CUDA_R_16F, DataType::f32, DataType::f16, DataType::f16},
    {CUDA_R_16F, CUDA_R_32F, DataType::f32, DataType::f16, DataType::f32},
    {CUDA_R_16F, CUDA_R_16F, DataType::f16, DataType::f16, DataType::f16},
    {CUDA_R_16BF, CUDA_R_16BF, DataType::f32, DataType::bf16, DataType::bf16},
    {CUDA_R_16BF, CUDA_R_32F, DataType::f32, DataType::bf16, DataType::f32},
    {CUDA_R_32F, CUDA_R_32F, DataType::f32, DataType::f32, DataType::f32},
    {CUDA_R_64F, CUDA_R_64F, DataType::f64, DataType::f64, DataType::f64},
    {CUDA_R_8I, CUDA_R_32I, DataType::i32, DataType::i8, DataType::i32},
    {CUDA_R_8I, CUDA_R_32F, DataType::f32, DataType::i8, DataType::f32},
    {CUDA_C_8I, CUDA_C_32F, DataType::f32, DataType::ci8, DataType::c32},
    {CUDA_C_32F, CUDA_C_32F, DataType::f32, DataType::c32, DataType::c32},
    {CUDA_C_64F, CUDA_C_64F, DataType::f64, DataType::c64, DataType::c64},
}};

// The higher bits of a math mode are flags, each of which tgblas obeys by doing nothing.
int base_math_mode(const HandleState& state) { return static_cast<int>(state.math_mode) & 7; }

Compute resolve(Compute asked, const ServedTypes& types, int math_mode, bool allows_tf32) {
  if (types.output == DataType::c32) return Compute::c32;
  if (types.output == DataType::c64) return Compute::c64;
  if (scalar_type(asked) != DataType::f32) return asked;
  const bool wanted =
      asked == Compute::tf32 || math_mode == CUBLAS_TF32_TENSOR_OP_MATH || math_mode == CUBLAS_TENSOR_OP_MATH;
  return wanted && allows_tf32 && types.input == DataType::f32 ? Compute::tf32 : Compute::f32;
}

// Any algorithm that cuBLAS knows will do: the choice of kernel is ours.
MaybeError check_algo(int algo) {
  if ((algo >= CUBLAS_GEMM_DEFAULT && algo <= CUBLAS_GEMM_ALGO23) ||
      (algo >= CUBLAS_GEMM_DEFAULT_TENSOR_OP && algo <= CUBLAS_GEMM_ALGO15_TENSOR_OP) ||
      algo == algo_autotune) {
    return {};
  }
  return broken_rule("algo", std::to_string(algo), "be a cublasGemmAlgo_t: -1 to 23, 99 to 115, or 999");
}

}  // namespace

std::optional<Problem> to_problem(const GemmCall& call, const HandleState& state, bool allows_tf32) {
  const auto* const asked = std::ranges::find(compute_types, call.types.compute, &ComputeType::code);
  if (asked == compute_types.end() || call.types.a != call.types.b) return std::nullopt;
  const auto* const types = std::ranges::find_if(served_types, [&](const ServedTypes& served) {
    return served.input_code == call.types.a && served.output_code == call.types.c &&
           served.precision == scalar_type(asked->compute);
  });
  if (types == served_types.end()) return std::nullopt;
  const bool complex = types->output == DataType::c32 || types->output == DataType::c64;
  if (call.types.scalars == (complex ? ScalarKind::real : ScalarKind::complex)) return std::nullopt;

  const int math_mode = base_math_mode(state);
  const bool pedantic = asked->pedantic || math_mode == CUBLAS_PEDANTIC_MATH;
  const Compute compute = resolve(asked->compute, *types, math_mode, allows_tf32 && !pedantic);
  const bool wants_emulation =
      asked->code == compute_32f_emulated || math_mode == math_32f_emulated || settings().fast_f32();
  return Problem{
      .m = call.m,
      .n = call.n,
      .k = call.k,
      .a = {.data = call.a,
            .ld = call.lda,
            .major = call.transa == CUBLAS_OP_N ? Major::congruous : Major::crosswise,
            .conjugate = complex && call.transa == CUBLAS_OP_C,
            .entries = {.stride = call.batch.stride_a}},
      .b = {.data = call.b,
            .ld = call.ldb,
            .major = call.transb == CUBLAS_OP_N ? Major::crosswise : Major::congruous,
            .conjugate = complex && call.transb == CUBLAS_OP_C,
            .entries = {.stride = call.batch.stride_b}},
      .c = call.c,
      .ldc = call.ldc,
      .scalars = {call.alpha, call.beta, state.pointer_mode == CUBLAS_POINTER_MODE_DEVICE},
      .input = types->input,
      .output = types->output,
      .compute = compute,
      .batch = call.batch.count,
      .pointer_arrays = call.batch.pointer_arrays,
      .c_entries = {.stride = call.batch.stride_c},
      .pedantic = pedantic,
      .may_emulate = wants_emulation && !pedantic && types->input == DataType::f32 && compute == Compute::f32,
  };
}

MaybeError check_op(const char* name, int op) {
  if (op == CUBLAS_OP_N || op == CUBLAS_OP_T || op == CUBLAS_OP_C) return {};
  return broken_rule(name, std::to_string(op), "be CUBLAS_OP_N, CUBLAS_OP_T or CUBLAS_OP_C");
}

MaybeError check_enums(const GemmCall& call) {
  if (auto error = check_op("transa", call.transa)) return error;
  if (auto error = check_op("transb", call.transb)) return error;
  return check_algo(call.algo);
}

MaybeError check_compute_type(const GemmCall& call) {
  if (!call.batch.is_asked_for ||
      std::ranges::count(compute_types, call.types.compute, &ComputeType::code) > 0)
    return {};
  return broken_rule("computeType", std::to_string(call.types.compute), "be a cublasComputeType_t");
}

std::string describe_unserved(const GemmTypes& types) {
  using std::to_string;
  return "Atype = " + to_string(types.a) + ", Btype = " + to_string(types.b) +
         ", Ctype = " + to_string(types.c) + ", computeType = " + to_string(types.compute) +
         ", but tgblas serves only 16F>16F with COMPUTE_16F; 16F>16F, 16F>32F, 16BF>16BF, 16BF>32F, "
         "32F>32F, 8I>32F, C_8I>C_32F and C_32F>C_32F with COMPUTE_32F; 64F>64F and C_64F>C_64F with "
         "COMPUTE_64F; and 8I>32I with COMPUTE_32I" +
         (types.scalars == ScalarKind::any ? "" : ", and the matrices must be complex just when alpha is");
}

}  // namespace tgblas::shim
