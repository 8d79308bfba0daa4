// Each epilogue and pointer mode reaches the kernels as what it means. tests/kernels has their edges.
#include <algorithm>
#include <cmath>
#include <numbers>

#include "lt_support.hpp"

namespace tgblas::test {
namespace {

constexpr auto ok = CUBLAS_STATUS_SUCCESS;

double gelu(double x) {
  return x / 2 * (1 + std::tanh(std::sqrt(2 / std::numbers::pi) * (x + 0.044715 * x * x * x)));
}
double gelu_slope(double x) { return (gelu(x + 1e-6) - gelu(x - 1e-6)) / 2e-6; }

// A batch of two, with a bias and an aux matrix for each entry. The epilogues' numbers are sets of flags.
class Fused {
 public:
  Fused(Dice& dice, int epilogue)
      : epilogue_(epilogue),
        matmul_(dice, {.transb = CUBLAS_OP_T, .batch = 2}),
        bias_(dice, CUDA_R_32F,
              {has(CUBLASLT_EPILOGUE_BGRADB) ? matmul_.spec.n : matmul_.spec.m, 1, CUBLASLT_ORDER_COL, 2}),
        aux_(dice, CUDA_R_32F, {matmul_.spec.m, matmul_.spec.n, CUBLASLT_ORDER_COL, 2}),
        mask_(2 * mask_stride / 8) {
    for (std::uint8_t& byte : mask_) byte = dice.between(0, 255);
    cublasLtMatmulDescOpaque_t& desc = matmul_.desc;
    set(desc, CUBLASLT_MATMUL_DESC_EPILOGUE, epilogue);
    if (has(CUBLASLT_EPILOGUE_BIAS | bgrad | CUBLASLT_EPILOGUE_BGRADA | CUBLASLT_EPILOGUE_BGRADB)) {
      set(desc, CUBLASLT_MATMUL_DESC_BIAS_POINTER, bias_.data());
      set(desc, CUBLASLT_MATMUL_DESC_BIAS_BATCH_STRIDE, bias_.stride());
    }
    if (!has(aux)) return;
    const bool is_mask = has(CUBLASLT_EPILOGUE_RELU | drelu);
    set(desc, CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_POINTER, is_mask ? mask_.data() : aux_.data());
    set(desc, CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_LD, is_mask ? mask_ld : aux_.ld());
    set(desc, CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_BATCH_STRIDE, is_mask ? mask_stride : aux_.stride());
  }

  void run_and_check(cublasLtHandle_t handle) {
    REQUIRE(matmul_.ask(handle) == ok);
    REQUIRE(matmul_.run(handle, &matmul_.found.algo) == ok);
    matmul_.d.check([&](int entry, int row, int column) { return result(entry, row, column); }, 1e-4);
    if (has(CUBLASLT_EPILOGUE_GELU) && has(aux))
      aux_.check([&](int entry, int row, int column) { return x(entry, row, column); });
    if (has(bgrad | CUBLASLT_EPILOGUE_BGRADA | CUBLASLT_EPILOGUE_BGRADB))
      bias_.check([&](int entry, int row, int /*column*/) { return gradient(entry, row); }, 1e-3);
    if (!has(CUBLASLT_EPILOGUE_RELU) || !has(aux)) return;
    matmul_.d.check(
        [&](int entry, int row, int column) { return bit(entry, row, column) ? x(entry, row, column) : 0; });
  }

 private:
  static constexpr int drelu = 8, bgrad = 16, dgelu = 64, aux = 128;
  static constexpr std::int64_t mask_ld = 128, mask_stride = 16 * mask_ld;

  [[nodiscard]] bool has(int flags) const { return (epilogue_ & flags) != 0; }

  [[nodiscard]] bool bit(int entry, int row, int column) const {
    return (mask_.at((entry * mask_stride + column * mask_ld + row) / 8) >> row % 8 & 1) != 0;
  }

  [[nodiscard]] double x(int entry, int row, int column) const {
    return (matmul_.plain_result(entry, row, column) +
            (has(CUBLASLT_EPILOGUE_BIAS) ? bias_.get(entry, row, 0) : 0))
        .real();
  }

  [[nodiscard]] double result(int entry, int row, int column) const {
    const double value = x(entry, row, column);
    if (has(CUBLASLT_EPILOGUE_RELU)) return std::max(value, 0.0);
    if (has(CUBLASLT_EPILOGUE_GELU)) return gelu(value);
    if (has(drelu)) return bit(entry, row, column) ? value : 0;
    return has(dgelu) ? value * gelu_slope(aux_.get(entry, row, column).real()) : value;
  }

  [[nodiscard]] Value gradient(int entry, int row) const {
    Value sum;
    const LtMatrix& operand = has(CUBLASLT_EPILOGUE_BGRADA) ? matmul_.a : matmul_.b;
    for (int i = 0; i < (has(bgrad) ? matmul_.spec.n : matmul_.spec.k); ++i)
      sum += has(bgrad) ? result(entry, row, i) : operand.get(entry, row, i);
    return sum;
  }

  int epilogue_;
  LtMatmul matmul_;
  LtMatrix bias_, aux_;
  std::vector<std::uint8_t> mask_;
};

TEST_CASE("every epilogue gives its D, its aux matrix and its gradient", "[lt]") {
  const LtHandle handle = make_lt_handle();
  Dice dice;
  for (const int epilogue :
       {CUBLASLT_EPILOGUE_DEFAULT, CUBLASLT_EPILOGUE_BIAS, CUBLASLT_EPILOGUE_RELU,
        CUBLASLT_EPILOGUE_RELU_BIAS, CUBLASLT_EPILOGUE_RELU_AUX, CUBLASLT_EPILOGUE_RELU_AUX_BIAS,
        CUBLASLT_EPILOGUE_GELU, CUBLASLT_EPILOGUE_GELU_BIAS, CUBLASLT_EPILOGUE_GELU_AUX,
        CUBLASLT_EPILOGUE_GELU_AUX_BIAS, CUBLASLT_EPILOGUE_DRELU, CUBLASLT_EPILOGUE_DRELU_BGRAD,
        CUBLASLT_EPILOGUE_DGELU, CUBLASLT_EPILOGUE_DGELU_BGRAD, CUBLASLT_EPILOGUE_BGRADA,
        CUBLASLT_EPILOGUE_BGRADB}) {
    CAPTURE(epilogue);
    Fused(dice, epilogue).run_and_check(handle.get());
  }
}

TEST_CASE("a bias has D's type unless it is given another, and needs only that alignment", "[lt]") {
  const LtHandle handle = make_lt_handle();
  Dice dice;
  for (const cudaDataType type : {CUDA_R_16F, CUDA_R_32F}) {
    LtMatmul matmul(dice,
                    {.input = CUDA_R_16F, .output = CUDA_R_16F, .m = 128, .transa = CUBLAS_OP_T, .beta = 0});
    Buffer bias(type, 128, 0, bytes_of(type));
    for (int row = 0; row < 128; ++row) bias.set(row, row);
    set(matmul.desc, CUBLASLT_MATMUL_DESC_EPILOGUE, CUBLASLT_EPILOGUE_BIAS);
    set(matmul.desc, CUBLASLT_MATMUL_DESC_BIAS_POINTER, bias.data());
    if (type != CUDA_R_16F) set(matmul.desc, CUBLASLT_MATMUL_DESC_BIAS_DATA_TYPE, type);
    REQUIRE(matmul.run(handle.get()) == ok);
    matmul.d.check(
        [&](int entry, int row, int column) { return matmul.plain_result(entry, row, column) + 1.0 * row; });
  }
}

TEST_CASE("each row may have an alpha and a beta of its own", "[lt]") {
  const LtHandle handle = make_lt_handle();
  Dice dice;
  for (const auto mode :
       {CUBLASLT_POINTER_MODE_DEVICE_VECTOR, CUBLASLT_POINTER_MODE_ALPHA_DEVICE_VECTOR_BETA_ZERO,
        CUBLASLT_POINTER_MODE_ALPHA_DEVICE_VECTOR_BETA_HOST}) {
    CAPTURE(mode);
    LtMatmul matmul(dice, {.batch = 2});
    const bool host_beta = mode == CUBLASLT_POINTER_MODE_ALPHA_DEVICE_VECTOR_BETA_HOST;
    const int stride = host_beta ? 20 : 0;
    matmul.alpha = matmul.beta = Buffer(CUDA_R_32F, 40, 0);
    for (int i = 0; i < 40; ++i) {
      matmul.alpha.set(i, i);
      matmul.beta.set(i, 3 - i);
    }
    set(matmul.desc, CUBLASLT_MATMUL_DESC_POINTER_MODE, mode);
    set(matmul.desc, CUBLASLT_MATMUL_DESC_ALPHA_VECTOR_BATCH_STRIDE, std::int64_t{stride});
    REQUIRE(matmul.run(handle.get()) == ok);
    matmul.d.check([&](int entry, int row, int column) {
      const double beta = mode == CUBLASLT_POINTER_MODE_ALPHA_DEVICE_VECTOR_BETA_ZERO
                              ? 0
                              : matmul.beta.get(host_beta ? 0 : row);
      return matmul.alpha.get(entry * stride + row) * matmul.product(entry, row, column) +
             beta * matmul.c.get(entry, row, column);
    });
  }
}

TEST_CASE("C may be D, a single column, or with beta = 0 nothing", "[lt]") {
  const LtHandle handle = make_lt_handle();
  Dice dice;
  LtMatmul matmul(dice, {});
  const auto run_with = [&](const void* c, cublasLtMatrixLayout_t layout) {
    return cublasLtMatmul(handle.get(), &matmul.desc, matmul.alpha.data(), matmul.a.data(), &matmul.a.layout,
                          matmul.b.data(), &matmul.b.layout, matmul.beta.data(), c, layout, matmul.d.data(),
                          &matmul.d.layout, nullptr, nullptr, 0, nullptr);
  };
  matmul.c = matmul.d;
  REQUIRE(run_with(matmul.d.data(), &matmul.d.layout) == ok);
  matmul.check_plain_result();

  set(matmul.c.layout, CUBLASLT_MATRIX_LAYOUT_LD, std::int64_t{0});
  set(matmul.desc, CUBLASLT_MATMUL_DESC_POINTER_MODE, CUBLASLT_POINTER_MODE_DEVICE);
  REQUIRE(matmul.ask(handle.get()) == ok);
  REQUIRE(matmul.run(handle.get()) == ok);
  matmul.d.check([&](int entry, int row, int column) {
    return 2.0 * matmul.product(entry, row, column) - matmul.c.get(entry, row, 0);
  });

  set(matmul.desc, CUBLASLT_MATMUL_DESC_POINTER_MODE, CUBLASLT_POINTER_MODE_HOST);
  matmul.beta.set(0, matmul.spec.beta = 0);
  REQUIRE(run_with(nullptr, nullptr) == ok);
  matmul.check_plain_result();
}

TEST_CASE("a batch may come as pointer arrays", "[lt]") {
  constexpr auto batch_mode =
      static_cast<cublasLtMatrixLayoutAttribute_t>(8);  // newer than the oldest headers
  Dice dice;
  LtMatmul matmul(dice, {.batch = 2});
  const auto array_of = [](LtMatrix& matrix) {
    set(matrix.layout, batch_mode, 1);
    return std::vector<float*>{static_cast<float*>(matrix.data()) + matrix.stride(),
                               static_cast<float*>(matrix.data())};
  };
  REQUIRE(cublasLtMatmul(make_lt_handle().get(), &matmul.desc, matmul.alpha.data(), array_of(matmul.a).data(),
                         &matmul.a.layout, array_of(matmul.b).data(), &matmul.b.layout, matmul.beta.data(),
                         array_of(matmul.c).data(), &matmul.c.layout, array_of(matmul.d).data(),
                         &matmul.d.layout, nullptr, nullptr, 0, nullptr) == ok);
  matmul.check_plain_result();
}

}  // namespace
}  // namespace tgblas::test
