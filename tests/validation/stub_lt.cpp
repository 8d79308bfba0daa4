// cuBLASLt's part of the stub. It works out orders and epilogues in its own way, not the judge's.
#include <cublasLt.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <numbers>

#include "stub_parts.hpp"

namespace {

using namespace stub;  // NOLINT(google-build-using-namespace)

// Every descriptor is a row of attributes.
struct Attributes {
  std::array<std::int64_t, 32> values{};

  std::int64_t operator[](int attribute) const { return values.at(attribute); }
  void* pointer(int attribute) const { return reinterpret_cast<void*>(values.at(attribute)); }
};

const Attributes& attributes_of(const void* descriptor) {
  return *static_cast<const Attributes*>(descriptor);
}

template <typename Descriptor>
cublasStatus_t create(Descriptor* descriptor, const Attributes& attributes) {
  *descriptor = reinterpret_cast<Descriptor>(new Attributes(attributes));
  return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t destroy(void* descriptor) {
  delete static_cast<Attributes*>(descriptor);
  return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t set(void* descriptor, int attribute, const void* value, std::size_t bytes) {
  std::int64_t& stored = static_cast<Attributes*>(descriptor)->values.at(attribute);
  stored = 0;
  std::memcpy(&stored, value, bytes);
  return CUBLAS_STATUS_SUCCESS;
}

class View {
 public:
  View(const void* data, cublasLtMatrixLayout_t layout, std::int64_t op = CUBLAS_OP_N)
      : data_(const_cast<void*>(data)), layout_(attributes_of(layout)), op_(op) {}

  cudaDataType type() const { return static_cast<cudaDataType>(layout_[CUBLASLT_MATRIX_LAYOUT_TYPE]); }
  int rows() const { return side(op_ == CUBLAS_OP_N); }
  int columns() const { return side(op_ != CUBLAS_OP_N); }
  int entries() const { return std::max(1, static_cast<int>(layout_[CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT])); }

  Value at(int row, int column, int entry) const {
    const Value value =
        value_at(element_of(type()), parts_of(type()), data(entry), index(row, column, entry));
    return op_ == CUBLAS_OP_C ? std::conj(value) : value;
  }

  void put(int row, int column, int entry, Value value) const {
    const Element element = element_of(type());
    const int parts = parts_of(type());
    if (element == Element::i8) {
      const double integer =
          has_fault("rounds_ties_away") ? std::round(value.real()) : std::nearbyint(value.real());
      value = has_fault("wraps_int8") ? integer : std::clamp(integer, -128.0, 127.0);
    }
    store(element, data(entry), index(row, column, entry) * parts, encode(element, value.real()));
    if (parts == 2)
      store(element, data(entry), index(row, column, entry) * 2 + 1, encode(element, value.imag()));
  }

  void clear_tiles(int entry) const {
    const std::int64_t order = layout_[CUBLASLT_MATRIX_LAYOUT_ORDER];
    if (order < CUBLASLT_ORDER_COL32) return;
    const int last_in_tile = order == CUBLASLT_ORDER_COL32 ? 0 : order == CUBLASLT_ORDER_COL4_4R2_8C ? 7 : 31;
    for (int row = 0; row <= ((rows() - 1) | last_in_tile); ++row) {
      for (int column = 0; column <= ((columns() - 1) | 31); ++column) put(row, column, entry, 0);
    }
  }

 private:
  void* data(int entry) const {
    return layout_[CUBLASLT_MATRIX_LAYOUT_BATCH_MODE] == 0 ? data_ : static_cast<void**>(data_)[entry];
  }

  int side(bool rows) const {
    return static_cast<int>(layout_[rows ? CUBLASLT_MATRIX_LAYOUT_ROWS : CUBLASLT_MATRIX_LAYOUT_COLS]);
  }

  std::int64_t index(int row, int column, int entry) const {
    if (op_ != CUBLAS_OP_N) std::swap(row, column);
    const std::int64_t ld = layout_[CUBLASLT_MATRIX_LAYOUT_LD];
    const std::int64_t start = entry * layout_[CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET];
    const std::int64_t order = layout_[CUBLASLT_MATRIX_LAYOUT_ORDER];
    if (order == CUBLASLT_ORDER_COL) return start + row + column * ld;
    if (order == CUBLASLT_ORDER_ROW) return start + row * ld + column;
    int within = row << 5 | (column & 31);
    if (order == CUBLASLT_ORDER_COL4_4R2_8C && !has_fault("plain_tiles"))
      within = (row & ~7) << 5 | (row & 1) << 7 | (column & 28) << 2 | (row & 6) << 1 | (column & 3);
    if (order == CUBLASLT_ORDER_COL32_2R_4R4)
      within = ((row & ~31) | (row & 6) << 2 | (row & 24) >> 2 | (row & 1)) << 5 | (column & 31);
    return start + (column >> 5) * ld + within;
  }

  void* data_;
  const Attributes& layout_;
  std::int64_t op_;
};

template <typename Number>
Number logistic_gelu(Number x) {
  return x / (1.0 + std::exp(-std::sqrt(8 / std::numbers::pi) * (x + 0.044715 * x * x * x)));
}

double erf_gelu(double x) { return x * (1 + std::erf(x / std::numbers::sqrt2)) / 2; }
double gelu(double x) { return has_fault("gelu_by_erf") ? erf_gelu(x) : logistic_gelu(x); }

// A tiny imaginary step gives a derivative with no loss of digits.
double gelu_slope(double x) {
  if (has_fault("gelu_by_erf")) return (erf_gelu(x + 1e-5) - erf_gelu(x - 1e-5)) / 2e-5;
  return logistic_gelu(Value(x, 0x1p-80)).imag() * 0x1p80;
}

class Matmul {
 public:
  Matmul(const Attributes& operation, const View& a, const View& b, const View& c, const View& d)
      : operation_(operation), a_(a), b_(b), c_(c), d_(d) {}

  void run(const void* alpha, const void* beta_pointer) {
    const Value beta = scalar(beta_pointer, 0);
    for (entry_ = 0; entry_ < d_.entries(); ++entry_) {
      for (int row = 0; row < d_.rows(); ++row) {
        const bool per_row = operation_[CUBLASLT_MATMUL_DESC_POINTER_MODE] > 1 && !has_fault("one_alpha");
        const std::int64_t alpha_index =
            entry_ * operation_[CUBLASLT_MATMUL_DESC_ALPHA_VECTOR_BATCH_STRIDE] + row;
        finish_row(row, scalar(alpha, per_row ? alpha_index : 0), beta);
      }
      if (has(CUBLASLT_EPILOGUE_BGRADA))
        sum_input(d_.rows(), [&](int i, int p) { return a_.at(i, p, entry_); });
      if (has(CUBLASLT_EPILOGUE_BGRADB))
        sum_input(d_.columns(), [&](int j, int p) { return b_.at(p, j, entry_); });
    }
    if (has_fault("writes_past_gradient") && has(CUBLASLT_EPILOGUE_BGRADA))
      store(bias_element(), bias_, d_.rows(), 0);
    if (has_fault("writes_c")) c_.put(0, 0, 0, 77);
  }

 private:
  static constexpr int aux_flag = 128;
  static constexpr int gradient_flag = 16;

  bool has(int flags) const { return (operation_[CUBLASLT_MATMUL_DESC_EPILOGUE] & flags) == flags; }

  Value scalar(const void* data, std::int64_t index) const {
    const auto type = static_cast<cudaDataType>(operation_[CUBLASLT_MATMUL_DESC_SCALE_TYPE]);
    return value_at(element_of(type), parts_of(type), data, index);
  }

  Element bias_element() const {
    const std::int64_t chosen = operation_[CUBLASLT_MATMUL_DESC_BIAS_DATA_TYPE];
    if (chosen >= 0) return element_of(static_cast<cudaDataType>(chosen));
    return d_.type() == CUDA_R_8I ? Element::f32 : element_of(d_.type());
  }
  std::int64_t bias_index(int row) const {
    return entry_ * operation_[CUBLASLT_MATMUL_DESC_BIAS_BATCH_STRIDE] + row;
  }
  void put_gradient(int row, double sum) const {
    store(bias_element(), bias_, bias_index(row), encode(bias_element(), sum));
  }

  template <typename Term>
  void sum_input(int rows, const Term& term) const {
    for (int row = 0; row < rows; ++row) {
      double sum = 0;
      for (int p = has_fault("gradient_skips_one") ? 1 : 0; p < a_.columns(); ++p) sum += term(row, p).real();
      put_gradient(row, sum);
    }
  }

  void finish_row(int row, Value alpha, Value beta) const {
    double gradient = 0;
    for (int column = 0; column < d_.columns(); ++column) {
      Value x = 0;
      for (int p = 0; p < a_.columns(); ++p) x += a_.at(row, p, entry_) * b_.at(p, column, entry_);
      x *= alpha;
      if (beta != 0.0) x += beta * (has_fault("scales_d") ? d_ : c_).at(row, column, entry_);
      if (has(CUBLASLT_EPILOGUE_BIAS))
        x += value_at(bias_element(), bias_, bias_index(has_fault("bias_in_pairs") ? row & ~1 : row));
      x.real(activated(x.real(), row, column));
      d_.put(row, column, entry_, x);
      if (column > 0 || !has_fault("result_gradient_skips_one")) gradient += x.real();
    }
    if (has(gradient_flag)) put_gradient(row, gradient);
  }

  double activated(double x, int row, int column) const {
    const std::int64_t index = entry_ * operation_[CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_BATCH_STRIDE] +
                               column * operation_[CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_LD] + row;
    const Element element = element_of(d_.type());
    const Bits bit = has_fault("mirrors_bits") ? 128 >> index % 8 : 1 << index % 8;
    if (has(CUBLASLT_EPILOGUE_DRELU)) return (load(Element::i8, aux_, index / 8) & bit) != 0 ? x : 0;
    if (has(CUBLASLT_EPILOGUE_DGELU)) return x * gelu_slope(value_at(element, aux_, index));
    if (has(CUBLASLT_EPILOGUE_RELU_AUX)) {
      const Bits others = load(Element::i8, aux_, index / 8) & ~bit;
      store(Element::i8, aux_, index / 8,
            x > 0 || (x == 0 && !has_fault("masks_zero")) ? others | bit : others);
    } else if (has(aux_flag)) {
      store(element, aux_, index, encode(element, has_fault("saves_gelu") ? gelu(x) : x));
    }
    return has(CUBLASLT_EPILOGUE_RELU) ? std::max(x, 0.0) : has(CUBLASLT_EPILOGUE_GELU) ? gelu(x) : x;
  }

  const Attributes& operation_;
  View a_, b_, c_, d_;
  void* bias_ = operation_.pointer(CUBLASLT_MATMUL_DESC_BIAS_POINTER);
  void* aux_ = operation_.pointer(CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_POINTER);
  int entry_ = 0;
};

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): NVIDIA's names are not in our style
extern "C" {

#define DESCRIPTOR(Name, Attribute)                                                                     \
  cublasStatus_t cublasLt##Name##Destroy(cublasLt##Name##_t descriptor) { return destroy(descriptor); } \
  cublasStatus_t cublasLt##Name##SetAttribute(cublasLt##Name##_t descriptor, Attribute attribute,       \
                                              const void* value, size_t bytes) {                        \
    return set(descriptor, attribute, value, bytes);                                                    \
  }
DESCRIPTOR(MatrixLayout, cublasLtMatrixLayoutAttribute_t)
DESCRIPTOR(MatmulDesc, cublasLtMatmulDescAttributes_t)
DESCRIPTOR(MatmulPreference, cublasLtMatmulPreferenceAttributes_t)
DESCRIPTOR(MatrixTransformDesc, cublasLtMatrixTransformDescAttributes_t)

cublasStatus_t cublasLtCreate(cublasLtHandle_t* handle) { return create(handle, {}); }
cublasStatus_t cublasLtDestroy(cublasLtHandle_t handle) { return destroy(handle); }
cublasStatus_t cublasLtMatmulPreferenceCreate(cublasLtMatmulPreference_t* wishes) {
  return create(wishes, {});
}

cublasStatus_t cublasLtMatrixLayoutCreate(cublasLtMatrixLayout_t* layout, cudaDataType type, uint64_t rows,
                                          uint64_t columns, int64_t ld) {
  return create(layout, {{type, 0, static_cast<int64_t>(rows), static_cast<int64_t>(columns), ld}});
}

cublasStatus_t cublasLtMatmulDescCreate(cublasLtMatmulDesc_t* operation, cublasComputeType_t compute,
                                        cudaDataType scale) {
  Attributes attributes{{compute, scale}};
  attributes.values[CUBLASLT_MATMUL_DESC_BIAS_DATA_TYPE] = -1;
  return create(operation, attributes);
}

cublasStatus_t cublasLtMatrixTransformDescCreate(cublasLtMatrixTransformDesc_t* operation,
                                                 cudaDataType scale) {
  return create(operation, {{scale}});
}

cublasStatus_t cublasLtMatmulAlgoGetHeuristic(cublasLtHandle_t, cublasLtMatmulDesc_t, cublasLtMatrixLayout_t,
                                              cublasLtMatrixLayout_t, cublasLtMatrixLayout_t,
                                              cublasLtMatrixLayout_t, cublasLtMatmulPreference_t, int,
                                              cublasLtMatmulHeuristicResult_t*, int* found) {
  *found = has_fault("finds_no_algo") ? 0 : 1;
  return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasLtMatmul(cublasLtHandle_t, cublasLtMatmulDesc_t descriptor, const void* alpha,
                              const void* a, cublasLtMatrixLayout_t a_layout, const void* b,
                              cublasLtMatrixLayout_t b_layout, const void* beta, const void* c,
                              cublasLtMatrixLayout_t c_layout, void* d, cublasLtMatrixLayout_t d_layout,
                              const cublasLtMatmulAlgo_t* algo, void*, size_t, cudaStream_t) {
  if (algo == nullptr && has_fault("needs_algo")) return CUBLAS_STATUS_INVALID_VALUE;
  const Attributes& operation = attributes_of(descriptor);
  ++calls;
  Matmul(operation, {a, a_layout, operation[CUBLASLT_MATMUL_DESC_TRANSA]},
         {b, b_layout, operation[CUBLASLT_MATMUL_DESC_TRANSB]}, {c, c_layout}, {d, d_layout})
      .run(alpha, beta);
  return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasLtMatrixTransform(cublasLtHandle_t, cublasLtMatrixTransformDesc_t descriptor,
                                       const void* alpha, const void* a, cublasLtMatrixLayout_t a_layout,
                                       const void* beta, const void* b, cublasLtMatrixLayout_t b_layout,
                                       void* c, cublasLtMatrixLayout_t c_layout, cudaStream_t) {
  const Attributes& operation = attributes_of(descriptor);
  const Element scale =
      element_of(static_cast<cudaDataType>(operation[CUBLASLT_MATRIX_TRANSFORM_DESC_SCALE_TYPE]));
  const View from(a, a_layout, operation[CUBLASLT_MATRIX_TRANSFORM_DESC_TRANSA]);
  const View to(c, c_layout);
  for (int entry = 0; entry < to.entries(); ++entry) {
    to.clear_tiles(entry);
    for (int place = 0; place < to.rows() * to.columns(); ++place) {
      const int row = place % to.rows();
      const int column = place / to.rows();
      const Value addend =
          b == nullptr ? 0 : value_at(scale, beta, 0) * View(b, b_layout).at(row, column, entry);
      to.put(row, column, entry, value_at(scale, alpha, 0) * from.at(row, column, entry) + addend);
    }
  }
  return CUBLAS_STATUS_SUCCESS;
}

}  // extern "C"
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
