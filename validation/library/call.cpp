#include "library/call.hpp"

#include <cublasLt.h>

#include <utility>

#include "judge/encoding.hpp"

namespace tgblas::validation {
namespace {

// Newer than the oldest headers that this builds with.
constexpr int compute_32f_emulated = 78;
constexpr int compute_64f_emulated = 79;

int operation(char op) { return op == 'N' ? CUBLAS_OP_N : op == 'T' ? CUBLAS_OP_T : CUBLAS_OP_C; }

int data_type(Element element, bool complex) {
  switch (element) {
    case Element::f16:
      return CUDA_R_16F;
    case Element::bf16:
      return CUDA_R_16BF;
    case Element::f32:
      return complex ? CUDA_C_32F : CUDA_R_32F;
    case Element::f64:
      return complex ? CUDA_C_64F : CUDA_R_64F;
    case Element::i8:
      return complex ? CUDA_C_8I : CUDA_R_8I;
    default:
      return CUDA_R_32I;
  }
}

int compute_type_for_f32(const Case& gemm) {
  switch (gemm.mode) {
    case Mode::pedantic:
      return CUBLAS_COMPUTE_32F_PEDANTIC;
    case Mode::tf32_math:
      return CUBLAS_COMPUTE_32F;
    case Mode::fast_tf32:
      return CUBLAS_COMPUTE_32F_FAST_TF32;
    case Mode::fast_16f:
      return CUBLAS_COMPUTE_32F_FAST_16F;
    case Mode::fast_16bf:
      return CUBLAS_COMPUTE_32F_FAST_16BF;
    case Mode::emulated:
      return compute_32f_emulated;
    default:
      return gemm.types.compute == Compute::tf32 ? CUBLAS_COMPUTE_32F_FAST_TF32 : CUBLAS_COMPUTE_32F;
  }
}

int compute_type(const Case& gemm) {
  const bool pedantic = gemm.mode == Mode::pedantic;
  switch (gemm.types.compute) {
    case Compute::f16:
      return pedantic ? CUBLAS_COMPUTE_16F_PEDANTIC : CUBLAS_COMPUTE_16F;
    case Compute::f32_emulated:
      return compute_32f_emulated;
    case Compute::f64:
      if (gemm.mode == Mode::emulated) return compute_64f_emulated;
      return pedantic ? CUBLAS_COMPUTE_64F_PEDANTIC : CUBLAS_COMPUTE_64F;
    case Compute::i32:
      return pedantic ? CUBLAS_COMPUTE_32I_PEDANTIC : CUBLAS_COMPUTE_32I;
    default:
      return compute_type_for_f32(gemm);
  }
}

// A routine without a compute type takes the same choice from the handle.
cublasMath_t math_mode(const Case& gemm) {
  if (gemm.mode == Mode::tf32_math) return CUBLAS_TF32_TENSOR_OP_MATH;
  if (gemm.entry_point.routine == Routine::gemm_ex || gemm.entry_point.is_lt()) return CUBLAS_DEFAULT_MATH;
  if (gemm.mode == Mode::pedantic) return CUBLAS_PEDANTIC_MATH;
  return gemm.types.compute == Compute::tf32 ? CUBLAS_TF32_TENSOR_OP_MATH : CUBLAS_DEFAULT_MATH;
}

Group gemm_group(const Case& gemm) {
  return {operation(gemm.a.op),
          operation(gemm.b.op),
          gemm.m(),
          gemm.n(),
          gemm.k(),
          gemm.a.ld,
          gemm.b.ld,
          gemm.c.ld,
          gemm.batch()};
}

Group gemv_group(const Case& gemv) {
  const Operand& matrix = gemv.b;
  return {.transa = operation(matrix.transposed()   ? 'N'
                              : matrix.conjugated() ? 'C'
                                                    : 'T'),
          .m = matrix.rows,
          .n = matrix.columns,
          .lda = matrix.ld,
          .ldb = gemv.a.increment(),
          .ldc = gemv.c.increment(),
          .batch = gemv.batch()};
}

LtLayout layout_of(const Operand& operand, Element element) {
  return {data_type(element, operand.parts == 2),
          static_cast<std::int32_t>(operand.order),
          static_cast<std::uint64_t>(operand.rows),
          static_cast<std::uint64_t>(operand.columns),
          operand.ld,
          operand.stride()};
}

cublasLtPointerMode_t lt_pointer_mode(const Case& gemm) {
  if (!gemm.lt.per_row_alpha)
    return gemm.device_scalars ? CUBLASLT_POINTER_MODE_DEVICE : CUBLASLT_POINTER_MODE_HOST;
  return gemm.beta.is_zero() ? CUBLASLT_POINTER_MODE_ALPHA_DEVICE_VECTOR_BETA_ZERO
                             : CUBLASLT_POINTER_MODE_ALPHA_DEVICE_VECTOR_BETA_HOST;
}

LtArguments lt_arguments(const Case& gemm) {
  const Types& types = gemm.types;
  const LtOptions& options = gemm.lt;
  const int aux_unit = options.epilogue.has_mask() ? 8 : 1;  // cuBLASLt counts the mask's bits
  LtArguments arguments{.a = layout_of(gemm.a, types.input),
                        .b = layout_of(gemm.b, types.input),
                        .source = layout_of(gemm.source(), types.output),
                        .result = layout_of(gemm.c, types.output),
                        .scale_type = data_type(types.sum, types.complex),
                        .pointer_mode = lt_pointer_mode(gemm),
                        .alpha_stride = options.per_row_alpha ? gemm.alphas().stride() : 0,
                        .epilogue = options.epilogue.code,
                        .bias_stride = gemm.bias().stride(),
                        .aux_ld = gemm.aux().ld * aux_unit,
                        .aux_stride = gemm.aux().stride() * aux_unit,
                        .null_algo = options.null_algo,
                        .own_handle = options.own_handle};
  if (options.bias_element) arguments.bias_type = data_type(*options.bias_element, false);
  if (options.source_is_column) {
    arguments.source.columns = arguments.result.columns;
    arguments.source.ld = 0;
  }
  return arguments;
}

}  // namespace

void append_scalar(std::vector<std::byte>& bytes, const Types& types, Complex scalar) {
  for (int part = 0; part < types.parts(); ++part) {
    const Bits bits = encode(types.sum, part == 0 ? scalar.real : scalar.imaginary);
    // CUDA runs on little-endian hosts only.
    for (int byte = 0; byte < bytes_of(types.sum); ++byte)
      bytes.push_back(static_cast<std::byte>(bits >> 8 * byte & 0xff));
  }
}

Call call_of(const Case& gemm, Pointers pointers) {
  const Types& types = gemm.types;
  Call call{.symbol = symbol_of(gemm.entry_point, types).value(),
            .entry_point = gemm.entry_point,
            .pointer_mode = gemm.device_scalars ? CUBLAS_POINTER_MODE_DEVICE : CUBLAS_POINTER_MODE_HOST,
            .math_mode = math_mode(gemm),
            .pointers = pointers,
            .a_stride = gemm.a.stride(),
            .b_stride = gemm.b.stride(),
            .c_stride = gemm.c.stride(),
            .a_type = data_type(types.input, types.complex),
            .b_type = data_type(types.input, types.complex),
            .c_type = data_type(types.output, types.complex),
            .compute_type = compute_type(gemm)};
  if (gemm.entry_point.is_lt()) call.lt = lt_arguments(gemm);
  const bool is_gemv = gemm.entry_point.routine == Routine::gemv;
  if (is_gemv) {
    std::swap(call.pointers.a, call.pointers.b);
    std::swap(call.a_stride, call.b_stride);
  }
  for (const Case& group : gemm.groups()) {
    call.groups.push_back(is_gemv ? gemv_group(group) : gemm_group(group));
    if (gemm.device_scalars) continue;
    if (!gemm.lt.per_row_alpha) append_scalar(call.host_alpha, types, group.alpha);
    append_scalar(call.host_beta, types, group.beta);
  }
  return call;
}

}  // namespace tgblas::validation
