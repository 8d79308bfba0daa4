// A plain GEMM on the host behind tgblas's ABI, which makes the one mistake that STUB_FAULT names.
// The build gives FAULT_VARIABLE another value for the copy that plays cuBLAS.
#include <cublas_v2.h>
#include <tgblas/tgblas.h>

#include <array>
#include <chrono>
#include <cmath>
#include <set>
#include <string>
#include <string_view>
#include <thread>
#include <vector>

#include "stub_parts.hpp"

namespace {

using namespace stub;  // NOLINT(google-build-using-namespace)

constexpr std::array<tgblas_kernel_info, 3> kernel_table{{
    {"stub_f16_tn", "f16", "f32", 'T', 'N', 16, 8, 8, 2, 16},
    {"stub_i8_nn", "i8", "i32", 'N', 'N', 8, 8, 16, 3, 1},
    {"future_f64_nn", "f64", "f64", 'N', 'N', 8, 8, 4, 2, 8},
}};

std::string forced_kernel;
char* workspace_end = nullptr;

struct Gemm {
  cublasOperation_t transa, transb;
  int m, n, k;
  const void* alpha;
  const void* a;
  cudaDataType input;
  int lda;
  const void* b;
  int ldb;
  const void* beta;
  void* c;
  cudaDataType output;
  int ldc;
  cublasComputeType_t compute;

  Element scalar() const {
    const bool half_scalars = compute == CUBLAS_COMPUTE_16F || compute == CUBLAS_COMPUTE_16F_PEDANTIC;
    return bytes_of(element_of(output)) == 2 && !half_scalars ? Element::f32 : element_of(output);
  }

  // A complex product would turn a real infinity into NaN.
  Value product(Value x, Value y) const { return parts_of(output) == 2 ? x * y : x.real() * y.real(); }

  Value input_at(const void* data, cublasOperation_t op, std::int64_t ld, int row, int column) const {
    const Value value = value_at(element_of(input), parts_of(input), data,
                                 op == CUBLAS_OP_N ? row + column * ld : column + row * ld);
    return op == CUBLAS_OP_C && !has_fault("never_conjugates") ? std::conj(value) : value;
  }
};

// The ways in which f32 goes wrong when it is split into narrower parts.
double emulated(double value) {
  if (has_fault("drops_low_bits")) return decode(Element::f32, encode(Element::f32, value) & ~Bits{0x1f});
  if (has_fault("flushes_subnormals") && std::abs(value) < 0x1p-126) return 0;
  if (has_fault("splits_infinity") && std::isinf(value)) return std::nan("");
  return value;
}

Value dot_product(const Gemm& gemm, int row, int column) {
  const bool truncates = has_fault("truncates_tf32");
  const bool narrow_sums = has_fault("narrow_sums");
  const int length = has_fault("reads_past_k") ? gemm.k + 1 : gemm.k;
  const bool is_emulated = static_cast<int>(gemm.compute) == 78;
  Value sum = 0;
  for (int i = 0; i < length; ++i) {
    Value a = gemm.input_at(gemm.a, gemm.transa, gemm.lda, row, i);
    if (truncates) a = decode(Element::f32, encode(Element::f32, a.real()) & ~Bits{0x1fff});
    if (is_emulated) a = emulated(a.real());
    const Value b = i < gemm.k ? gemm.input_at(gemm.b, gemm.transb, gemm.ldb, i, column) : 0;
    sum += gemm.product(a, b);
    if (narrow_sums && i == gemm.k / 2) sum = round_to(Element::f16, sum.real());
  }
  return sum;
}

// `last` is the index of the last real part.
void damage(Element output, int parts, void* c, int m, int n, std::int64_t last) {
  if (has_fault("wrong_element")) store(output, c, last, encode(output, value_at(output, c, last) + 1));
  if (has_fault("last_bit") || (has_fault("varies_with_n") && n == 3) ||
      (has_fault("unsteady") && calls % 2 == 0))
    store(output, c, last, load(output, c, last) + 1);
  if (has_fault("writes_between_columns")) store(output, c, m * parts, 0);
  if (has_fault("writes_before")) store(output, c, -1, 0);
  if (has_fault("writes_after")) store(output, c, last + parts, 0);
  if (has_fault("overruns_workspace") && workspace_end != nullptr) *workspace_end = 0;
}

void multiply(const Gemm& gemm) {
  const Element output = element_of(gemm.output);
  const int parts = parts_of(gemm.output);
  const Value alpha = gemm.k == 0 ? 0 : value_at(gemm.scalar(), parts, gemm.alpha, 0);
  const Value beta = value_at(gemm.scalar(), has_fault("real_beta") ? 1 : parts, gemm.beta, 0);
  const bool reads_inputs = alpha != 0.0 || has_fault("always_reads_inputs");
  const bool reads_c = beta != 0.0 || has_fault("always_reads_c");

  const std::int64_t last = std::int64_t{gemm.n - 1} * gemm.ldc + gemm.m - 1;
  for (int column = 0; column < gemm.n; ++column) {
    for (int row = 0; row < gemm.m; ++row) {
      const std::int64_t index = std::int64_t{column} * gemm.ldc + row;
      if (index == last && has_fault("skips_element")) continue;
      Value result = reads_inputs ? gemm.product(alpha, dot_product(gemm, row, column)) : 0;
      if (reads_c) result += beta * value_at(output, parts, gemm.c, index);
      store(output, gemm.c, index * parts, encode(output, result.real()));
      if (parts == 2) store(output, gemm.c, index * 2 + 1, encode(output, result.imag()));
    }
  }
  damage(output, parts, gemm.c, gemm.m, gemm.n, last * parts);
  if (has_fault("looks_past_c")) {
    [[maybe_unused]] const char unused =
        static_cast<const volatile char*>(gemm.c)[(last + 1) * parts * bytes_of(output) + 15];
  }
}

// `entry` turns the call into that for one entry.
template <typename Entry>
void multiply_batch(const Gemm& gemm, int batch, const Entry& entry) {
  for (int i = has_fault("skips_entry") ? 1 : 0; i < batch; ++i) multiply(entry(gemm, i));
}

auto from_arrays(const void* const* a, const void* const* b, void* const* c) {
  return [=](Gemm gemm, int i) {
    gemm.a = a[has_fault("one_a_for_all") ? 0 : i];
    gemm.b = b[i];
    gemm.c = c[i];
    return gemm;
  };
}

void delay() { std::this_thread::sleep_for(std::chrono::milliseconds(20)); }

void plan(int m, int n, int k, int batch) {
  static std::set<std::array<int, 4>> seen;
  if (has_fault("slow_on_new_shapes") && seen.insert({m, n, k, batch}).second) delay();
}

// Of all the checks on arguments, the stub makes one.
cublasStatus_t admit(int m, int lda, cublasOperation_t transa) {
  if (has_fault("refuses")) return CUBLAS_STATUS_NOT_SUPPORTED;
  static int admitted = 0;
  if (has_fault("serves_only_once") && admitted++ > 0) return CUBLAS_STATUS_INTERNAL_ERROR;
  if (has_fault("launch_fails")) return CUBLAS_STATUS_EXECUTION_FAILED;
  if (transa == CUBLAS_OP_N && lda < m && !has_fault("takes_any_lda")) return CUBLAS_STATUS_INVALID_VALUE;
  ++calls;
  return CUBLAS_STATUS_SUCCESS;
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): NVIDIA's names are not in our style
extern "C" {

cublasStatus_t cublasGemmEx(cublasHandle_t, cublasOperation_t transa, cublasOperation_t transb, int m, int n,
                            int k, const void* alpha, const void* a, cudaDataType a_type, int lda,
                            const void* b, cudaDataType, int ldb, const void* beta, void* c,
                            cudaDataType c_type, int ldc, cublasComputeType_t compute, cublasGemmAlgo_t) {
  plan(m, n, k, 1);
  const cublasStatus_t status = admit(m, lda, transa);
  if (status == CUBLAS_STATUS_SUCCESS || has_fault("checks_too_late")) {
    multiply({transa, transb, m, n, k, alpha, a, a_type, lda, b, ldb, beta, c, c_type, ldc, compute});
  }
  return status;
}

cublasStatus_t cublasGemmStridedBatchedEx(cublasHandle_t, cublasOperation_t transa, cublasOperation_t transb,
                                          int m, int n, int k, const void* alpha, const void* a,
                                          cudaDataType a_type, int lda, long long a_stride, const void* b,
                                          cudaDataType, int ldb, long long b_stride, const void* beta,
                                          void* c, cudaDataType c_type, int ldc, long long c_stride,
                                          int batch, cublasComputeType_t compute, cublasGemmAlgo_t) {
  if (const cublasStatus_t status = admit(m, lda, transa)) return status;
  plan(m, n, k, batch);
  const auto bytes = [](cudaDataType type) { return bytes_of(element_of(type)) * parts_of(type); };
  multiply_batch({transa, transb, m, n, k, alpha, a, a_type, lda, b, ldb, beta, c, c_type, ldc, compute},
                 batch, [&](Gemm gemm, int i) {
                   if (!has_fault("one_a_for_all"))
                     gemm.a = static_cast<const char*>(a) + i * a_stride * bytes(a_type);
                   gemm.b = static_cast<const char*>(b) + i * b_stride * bytes(a_type);
                   gemm.c = static_cast<char*>(c) + i * c_stride * bytes(c_type);
                   return gemm;
                 });
  return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasGemmBatchedEx(cublasHandle_t, cublasOperation_t transa, cublasOperation_t transb, int m,
                                   int n, int k, const void* alpha, const void* const a[],
                                   cudaDataType a_type, int lda, const void* const b[], cudaDataType, int ldb,
                                   const void* beta, void* const c[], cudaDataType c_type, int ldc, int batch,
                                   cublasComputeType_t compute, cublasGemmAlgo_t) {
  if (const cublasStatus_t status = admit(m, lda, transa)) return status;
  plan(m, n, k, batch);
  multiply_batch({transa, transb, m, n, k, alpha, nullptr, a_type, lda, nullptr, ldb, beta, nullptr, c_type,
                  ldc, compute},
                 batch, from_arrays(a, b, c));
  return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasGemmGroupedBatchedEx(cublasHandle_t, const cublasOperation_t transa[],
                                          const cublasOperation_t transb[], const int m[], const int n[],
                                          const int k[], const void* alpha, const void* const a[],
                                          cudaDataType a_type, const int lda[], const void* const b[],
                                          cudaDataType, const int ldb[], const void* beta, void* const c[],
                                          cudaDataType c_type, const int ldc[], int groups, const int sizes[],
                                          cublasComputeType_t compute) {
  if (const cublasStatus_t status = admit(m[0], lda[0], transa[0])) return status;
  const int scalar_bytes = c_type == CUDA_R_64F ? 8 : 4;
  for (int i = 0, first = 0; i < groups && (i < 32 || !has_fault("32_groups")); first += sizes[i++]) {
    multiply_batch(
        {transa[i], transb[i], m[i], n[i], k[i], static_cast<const char*>(alpha) + i * scalar_bytes, nullptr,
         a_type, lda[i], nullptr, ldb[i], static_cast<const char*>(beta) + i * scalar_bytes, nullptr, c_type,
         ldc[i], compute},
        sizes[i], from_arrays(a + first, b + first, c + first));
  }
  return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasCreate_v2(cublasHandle_t* handle) {
  static std::vector<char> ballast;
  if (has_fault("heavy_start")) {
    ballast.assign(64 << 20, 1);
    delay();
  }
  *handle = reinterpret_cast<cublasHandle_t>(&calls);
  return CUBLAS_STATUS_SUCCESS;
}
cublasStatus_t cublasDestroy_v2(cublasHandle_t) { return CUBLAS_STATUS_SUCCESS; }
cublasStatus_t cublasSetStream_v2(cublasHandle_t, cudaStream_t) {
  workspace_end = nullptr;
  return CUBLAS_STATUS_SUCCESS;
}
cublasStatus_t cublasSetWorkspace_v2(cublasHandle_t, void* workspace, size_t bytes) {
  workspace_end = static_cast<char*>(workspace) + bytes;
  return CUBLAS_STATUS_SUCCESS;
}
cublasStatus_t cublasSetPointerMode_v2(cublasHandle_t, cublasPointerMode_t) { return CUBLAS_STATUS_SUCCESS; }
cublasStatus_t cublasSetMathMode(cublasHandle_t, cublasMath_t) { return CUBLAS_STATUS_SUCCESS; }

const char* cublasGetStatusName(cublasStatus_t status) {
  if (status == CUBLAS_STATUS_SUCCESS) return "CUBLAS_STATUS_SUCCESS";
  if (status == CUBLAS_STATUS_INVALID_VALUE) return "CUBLAS_STATUS_INVALID_VALUE";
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
