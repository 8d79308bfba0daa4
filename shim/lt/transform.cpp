// cublasLtMatrixTransform. It is no GEMM, so it counts as neither served nor forwarded.
#include "kernels/transform/transform.hpp"

#include "core/check.hpp"
#include "runtime/context.hpp"
#include "shim/lt/translate.hpp"
#include "shim/process.hpp"

namespace tgblas::shim::lt {
namespace {

struct TermCall {
  const void* scalar;
  const void* data;
  cublasLtMatrixLayout_t layout;
};

struct TransformCall {
  cublasLtMatrixTransformDesc_t operation;
  TermCall a;
  TermCall b;
  void* c;
  cublasLtMatrixLayout_t c_layout;
};

struct TermNames {
  const char* scalar;
  const char* data;
  const char* layout;
  const char* op;
};

MaybeError as_error(const MaybeObstacle& obstacle) {
  return obstacle ? MaybeError(obstacle->error()) : std::nullopt;
}

class Translator {
 public:
  explicit Translator(const Route& route) : reader_(route) {}

  // An empty C leaves the result's batch at 0.
  MaybeError translate(const TransformCall& call, Transform& result) {
    reader_.read("transformDesc", call.operation, operation_);
    reader_.read("Cdesc", call.c_layout, c_);
    if (auto error = as_error(reader_.obstacle())) return error;
    const std::optional<DataType> scalar_type = data_type_of(operation_.scale_type);
    if (!scalar_type || scalar_type == DataType::i8 || scalar_type == DataType::ci8)
      return unserved("SCALE_TYPE", operation_.scale_type, "be one that tgblas serves").error();
    scalar_type_ = *scalar_type;
    if (operation_.pointer_mode != CUBLASLT_POINTER_MODE_HOST &&
        operation_.pointer_mode != CUBLASLT_POINTER_MODE_DEVICE)
      return invalid("POINTER_MODE", operation_.pointer_mode, "be HOST or DEVICE").error();
    if (auto error = as_error(check_matrix("Cdesc", c_))) return error;

    result = {.scalar_type = scalar_type_,
              .c = matrix_of(call.c, c_, CUBLAS_OP_N),
              .extent = {static_cast<int>(c_.rows), static_cast<int>(c_.columns)},
              .batch = c_.rows > 0 && c_.columns > 0 ? c_.batch : 0};
    if (result.batch == 0) return {};
    if (auto error = check_pointer("C", call.c, size_of(result.c.type))) return error;
    if (auto error = translate(call.a, operation_.transa, {"alpha", "A", "Adesc", "TRANSA"}, result.a))
      return error;
    return translate(call.b, operation_.transb, {"beta", "B", "Bdesc", "TRANSB"}, result.b);
  }

 private:
  [[nodiscard]] MaybeObstacle check_matrix(const char* name, const Layout& layout) const {
    const std::optional<DataType> type = data_type_of(layout.type);
    if (!type || type == DataType::ci8 || is_complex(*type) != is_complex(scalar_type_))
      return of(name, unserved("'s TYPE", layout.type,
                               "be one that tgblas serves, and complex just when SCALE_TYPE is"));
    if (layout.batch_mode != 0) return of(name, unserved("'s BATCH_MODE", layout.batch_mode, "be STRIDED"));
    return check_layout(name, layout);
  }

  static OrderedMatrix matrix_of(const void* data, const Layout& layout, int op) {
    return {.data = static_cast<std::byte*>(const_cast<void*>(data)),
            .ld = layout.ld,
            .stride = layout.stride,
            .type = *data_type_of(layout.type),
            .interleave = interleave_of(layout),
            .transposed = (layout.order == CUBLASLT_ORDER_ROW) != (op != CUBLAS_OP_N),
            .conjugate = op == CUBLAS_OP_C};
  }

  MaybeError translate(const TermCall& call, int op, const TermNames& names, Transform::Term& term) {
    if (operation_.pointer_mode == CUBLASLT_POINTER_MODE_DEVICE) {
      if (call.data == nullptr) return {};
      if (auto error = check_pointer(names.scalar, call.scalar, size_of(scalar_type_))) return error;
      term.device_scalar = call.scalar;
    } else {
      if (call.data == nullptr && call.scalar == nullptr) return {};
      if (auto error = check_pointer(names.scalar, call.scalar, 1)) return error;
      term.host_scalar = host_scalar(call.scalar);
      if (term.host_scalar == Complex<double>{}) return {};
    }
    Layout layout;
    reader_.read(names.layout, call.layout, layout);
    if (auto error = as_error(reader_.obstacle())) return error;
    if (auto error = as_error(check_transposition(names.op, op))) return error;
    if (auto error = as_error(check_matrix(names.layout, layout))) return error;
    const auto extent =
        op == CUBLAS_OP_N ? std::pair(layout.rows, layout.columns) : std::pair(layout.columns, layout.rows);
    if (extent != std::pair(c_.rows, c_.columns) || layout.batch != c_.batch)
      return of(names.layout, invalid("'s sizes and batch count", {}, "be Cdesc's, after the op")).error();
    term.matrix = matrix_of(call.data, layout, op);
    return check_pointer(names.data, call.data, size_of(term.matrix.type));
  }

  [[nodiscard]] Complex<double> host_scalar(const void* scalar) const {
    if (scalar_type_ != DataType::bf16) return read_scalar(scalar, scalar_type_);
    return {to_float(*static_cast<const BFloat16*>(scalar))};
  }

  Reader reader_;
  TransformOperation operation_;
  Layout c_;
  DataType scalar_type_{};
};

// cuBLASLt does these in about half the time, with the same result. Of others, cuBLASLt 13.1 wraps an
// int8, rounds an int32 through the scale type, and may leave all but the first entry unwritten.
bool is_plain_copy(const Transform& transform) {
  return transform.batch == 1 && transform.b.matrix.data == nullptr &&
         transform.a.host_scalar == Complex<double>{1} && transform.a.matrix.type == transform.c.type &&
         (transform.c.type == DataType::i8 || transform.c.type == transform.scalar_type);
}

MaybeError enqueue(const Transform& transform, cudaStream_t stream) {
  if (transform.batch == 0) return {};
  Context* context = nullptr;
  if (auto error = Context::current(context)) return error;
  return launch_transform(transform, stream);
}

}  // namespace

extern "C" cublasStatus_t cublasLtMatrixTransform(cublasLtHandle_t handle,
                                                  cublasLtMatrixTransformDesc_t operation, const void* alpha,
                                                  const void* a, cublasLtMatrixLayout_t a_layout,
                                                  const void* beta, const void* b,
                                                  cublasLtMatrixLayout_t b_layout, void* c,
                                                  cublasLtMatrixLayout_t c_layout, cudaStream_t stream) {
  const Entry entry(Routine::cublasLtMatrixTransform);
  return without_exceptions(entry.routine, [&] {
    const Route route(entry, handle, {operation, a_layout, b_layout, c_layout});
    const auto forward = [&] {
      return route.cublas()->call(entry.routine, handle, operation, alpha, a, a_layout, beta, b, b_layout, c,
                                  c_layout, stream);
    };
    if (route.passes_through() || (route.cublas() != nullptr && settings().mode() == Mode::off))
      return forward();
    if (!route.has_handle()) return route.refuse_handle();
    Transform transform;
    MaybeError error = Translator(route).translate(
        {operation, {alpha, a, a_layout}, {beta, b, b_layout}, c, c_layout}, transform);
    if (!error && route.cublas() != nullptr && settings().mode() == Mode::automatic &&
        is_plain_copy(transform) && forward() == CUBLAS_STATUS_SUCCESS)
      return CUBLAS_STATUS_SUCCESS;
    // There is one launch, so whatever the error, nothing is enqueued.
    if (!error) error = enqueue(transform, stream);
    if (!error) return CUBLAS_STATUS_SUCCESS;
    return route.cublas() != nullptr ? forward() : refuse(entry.routine, *error);
  });
}

}  // namespace tgblas::shim::lt
