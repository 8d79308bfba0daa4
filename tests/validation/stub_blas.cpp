// A plain GEMM on the host behind tgblas's ABI, which makes the one mistake that STUB_FAULT names.
// The build gives FAULT_VARIABLE another value for the copy that plays cuBLAS.
#include <cublas_v2.h>
#include <tgblas/tgblas.h>

#include <array>
#include <cstdlib>
#include <string>
#include <string_view>

#include "judge/encoding.hpp"

namespace {

using tgblas::validation::Bits;
using tgblas::validation::Element;

constexpr std::array<tgblas_kernel_info, 3> kernel_table{{
    {"stub_f16_tn", "f16", "f32", 'T', 'N', 16, 8, 8, 2, 16},
    {"stub_i8_nn", "i8", "i32", 'N', 'N', 8, 8, 16, 3, 1},
    {"future_f64_nn", "f64", "f64", 'N', 'N', 8, 8, 4, 2, 8},
}};

std::uint64_t calls = 0;
std::string forced_kernel;

bool has_fault(std::string_view name) {
  const char* fault = std::getenv(FAULT_VARIABLE);
  return fault != nullptr && name == fault;
}

Element element_of(cudaDataType type) {
  switch (type) {
    case CUDA_R_16F:
      return Element::f16;
    case CUDA_R_16BF:
      return Element::bf16;
    case CUDA_R_32F:
      return Element::f32;
    case CUDA_R_64F:
      return Element::f64;
    case CUDA_R_8I:
      return Element::i8;
    default:
      return Element::i32;
  }
}

double value_at(Element element, const void* data, std::int64_t index) {
  return decode(element, load(element, data, index));
}

struct Input {
  const void* data;
  Element element;
  std::int64_t outer_step;
  std::int64_t k_step;
};

double dot_product(const Input& a, const Input& b, int row, int column, int k) {
  const bool truncates = has_fault("truncates_tf32");
  const bool narrow_sums = has_fault("narrow_sums");
  const int length = has_fault("reads_past_k") ? k + 1 : k;
  double sum = 0;
  for (int i = 0; i < length; ++i) {
    Bits a_bits = load(a.element, a.data, row * a.outer_step + i * a.k_step);
    if (truncates) a_bits &= ~Bits{0x1fff};
    const double b_value = i < k ? value_at(b.element, b.data, column * b.outer_step + i * b.k_step) : 0;
    sum += decode(a.element, a_bits) * b_value;
    if (narrow_sums && i == k / 2) sum = round_to(Element::f16, sum);
  }
  return sum;
}

void damage(Element output, void* c, int m, std::int64_t last) {
  const auto add_to = [&](std::int64_t index, Bits step) {
    store(output, c, index, load(output, c, index) + step);
  };
  if (has_fault("wrong_element")) store(output, c, last, encode(output, value_at(output, c, last) + 1));
  if (has_fault("last_bit") || (has_fault("unsteady") && calls % 2 == 0)) add_to(last, 1);
  if (has_fault("writes_between_columns")) store(output, c, m, 0);
  if (has_fault("writes_before")) store(output, c, -1, 0);
  if (has_fault("writes_after")) store(output, c, last + 1, 0);
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): NVIDIA's names are not in our style
extern "C" {

cublasStatus_t cublasGemmEx(cublasHandle_t, cublasOperation_t transa, cublasOperation_t transb, int m, int n,
                            int k, const void* alpha, const void* a, cudaDataType a_type, int lda,
                            const void* b, cudaDataType, int ldb, const void* beta, void* c,
                            cudaDataType c_type, int ldc, cublasComputeType_t compute, cublasGemmAlgo_t) {
  if (has_fault("refuses")) return CUBLAS_STATUS_NOT_SUPPORTED;
  if (has_fault("launch_fails")) return CUBLAS_STATUS_EXECUTION_FAILED;
  ++calls;

  const Element input = element_of(a_type);
  const Element output = element_of(c_type);
  const bool half_scalars = compute == CUBLAS_COMPUTE_16F || compute == CUBLAS_COMPUTE_16F_PEDANTIC;
  const Element scalar = bytes_of(output) == 2 && !half_scalars ? Element::f32 : output;
  const double alpha_value = k == 0 ? 0 : value_at(scalar, alpha, 0);
  const double beta_value = value_at(scalar, beta, 0);
  const Input a_input = transa == CUBLAS_OP_N ? Input{a, input, 1, lda} : Input{a, input, lda, 1};
  const Input b_input = transb == CUBLAS_OP_N ? Input{b, input, ldb, 1} : Input{b, input, 1, ldb};
  const bool reads_inputs = alpha_value != 0 || has_fault("always_reads_inputs");
  const bool reads_c = beta_value != 0 || has_fault("always_reads_c");

  const std::int64_t last = std::int64_t{n - 1} * ldc + m - 1;
  for (int column = 0; column < n; ++column) {
    for (int row = 0; row < m; ++row) {
      const std::int64_t index = std::int64_t{column} * ldc + row;
      if (index == last && has_fault("skips_element")) continue;
      double result = reads_inputs ? alpha_value * dot_product(a_input, b_input, row, column, k) : 0;
      if (reads_c) result += beta_value * value_at(output, c, index);
      store(output, c, index, encode(output, result));
    }
  }
  damage(output, c, m, last);
  return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasCreate_v2(cublasHandle_t*) { return CUBLAS_STATUS_SUCCESS; }
cublasStatus_t cublasDestroy_v2(cublasHandle_t) { return CUBLAS_STATUS_SUCCESS; }
cublasStatus_t cublasSetStream_v2(cublasHandle_t, cudaStream_t) { return CUBLAS_STATUS_SUCCESS; }
cublasStatus_t cublasSetWorkspace_v2(cublasHandle_t, void*, size_t) { return CUBLAS_STATUS_SUCCESS; }
cublasStatus_t cublasSetPointerMode_v2(cublasHandle_t, cublasPointerMode_t) { return CUBLAS_STATUS_SUCCESS; }
cublasStatus_t cublasSetMathMode(cublasHandle_t, cublasMath_t) { return CUBLAS_STATUS_SUCCESS; }

const char* cublasGetStatusName(cublasStatus_t status) {
  return status == CUBLAS_STATUS_NOT_SUPPORTED ? "CUBLAS_STATUS_NOT_SUPPORTED"
                                               : "CUBLAS_STATUS_EXECUTION_FAILED";
}

const char* tgblas_version() { return "stub"; }
uint64_t tgblas_calls_served() { return has_fault("forwards") || has_fault("does_not_count") ? 0 : calls; }
uint64_t tgblas_calls_forwarded() { return has_fault("forwards") ? calls : 0; }

const char* tgblas_last_kernel() {
  return forced_kernel.empty() || has_fault("ignores_forcing") ? "stub_any" : forced_kernel.c_str();
}

int tgblas_set(const char* name, const char* value) {
  if (std::string_view(name) == "TGBLAS_KERNEL") forced_kernel = value;
  return 0;
}

const tgblas_kernel_info* tgblas_kernel(int index) {
  return index < static_cast<int>(kernel_table.size()) ? &kernel_table[index] : nullptr;
}

int tgblas_kernel_runs_here(int index) { return index < 2 ? 1 : 0; }

}  // extern "C"
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
