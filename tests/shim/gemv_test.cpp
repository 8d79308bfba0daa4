#include <array>
#include <catch2/catch_test_macros.hpp>
#include <cstdlib>

#include "random_gemm.hpp"
#include "tgblas/tgblas.h"

namespace tgblas::test {
namespace {

// 16 keeps every element aligned, which may tempt a kernel to wide loads.
int draw_increment(Dice& dice) { return std::array{1, 1, 1, -1, 2, -3, 16, -16}[dice.between(0, 7)]; }

// One row, whose leading dimension is the increment.
struct Vectors {
  Vectors(Dice& dice, cudaDataType type, int elements, const GemmRecipe& recipe, bool is_output)
      : length(elements),
        drawn_increment(draw_increment(dice)),
        storage(dice, type,
                {1, length, recipe.count, draw_spacing(dice, recipe.form, is_output), dice.one_in(2),
                 std::abs(drawn_increment)}) {}

  [[nodiscard]] int increment() const { return drawn_increment < 0 ? -storage.ld() : storage.ld(); }
  [[nodiscard]] int column_of(int index) const { return drawn_increment < 0 ? length - 1 - index : index; }
  [[nodiscard]] Value get(int entry, int index) const { return storage.get(entry, 0, column_of(index)); }

  int length;
  int drawn_increment;
  Matrices storage;
};

Matrices expected_y(const GemmRecipe& recipe, const Matrices& a, const Vectors& x, const Vectors& y) {
  Matrices expected = y.storage;
  for (int entry = 0; entry < recipe.count; ++entry) {
    for (int row = 0; row < y.length; ++row) {
      Value sum = recipe.beta != 0.0 ? recipe.beta * y.get(entry, row) : 0;
      for (int inner = 0; inner < x.length && recipe.alpha != 0.0; ++inner) {
        sum += recipe.alpha * a.get(entry, row, inner, recipe.transa) * x.get(entry, inner);
      }
      expected.set(entry, 0, y.column_of(row), sum);
    }
  }
  return expected;
}

template <Form form, class Routine>
void check_random_gemv(Dice& dice, const Types& types, const Routine& routine) {
  const GemmRecipe recipe = draw_recipe(dice, types, form, 140);
  const bool plain = recipe.transa == CUBLAS_OP_N;
  Matrices a(dice, types.input,
             {recipe.m, recipe.n, recipe.count, draw_spacing(dice, form, false), dice.one_in(2)});
  Vectors x(dice, types.input, plain ? recipe.n : recipe.m, recipe, false);
  Vectors y(dice, types.output, plain ? recipe.m : recipe.n, recipe, true);
  if (recipe.alpha != 0.0) a.fill(dice);
  if (recipe.alpha != 0.0) x.storage.fill(dice);
  if (recipe.beta != 0.0) y.storage.fill(dice);
  const Matrices expected = expected_y(recipe, a, x, y);

  const ScopedHandle handle;
  cublasSetPointerMode(handle, dice.one_in(3) ? CUBLAS_POINTER_MODE_DEVICE : CUBLAS_POINTER_MODE_HOST);
  Buffer alpha(scalar_type_of(types.compute, types.output), 1, recipe.alpha);
  Buffer beta(alpha.type(), 1, recipe.beta);
  const auto of = [](Matrices& matrices, int step) {
    return std::tuple_cat(
        std::tuple(form == Form::pointer_arrays ? matrices.array() : matrices.first(), step),
        only_if < form == Form::strided > (matrices.stride()));
  };
  const auto arguments = std::tuple_cat(
      std::tuple(cublasHandle_t{handle}, recipe.transa, recipe.m, recipe.n, AnyPointer{alpha.data()}),
      of(a, a.ld()), of(x.storage, x.increment()), std::tuple(AnyPointer{beta.data()}),
      of(y.storage, y.increment()), only_if < form != Form::single > (recipe.count));
  CAPTURE(form, types.input, types.output, recipe.transa, recipe.m, recipe.n, recipe.count, a.ld(),
          x.increment(), y.increment());
  CHECK(std::apply(routine, arguments) == CUBLAS_STATUS_SUCCESS);
  CAPTURE(tgblas_last_kernel());
  CHECK(y.storage.first_difference(expected) == -1);
}

template <Form form, class... Routines>
void check_routines(Dice& dice, cudaDataType input, cudaDataType output, const Routines&... routines) {
  const bool is_double = input == CUDA_R_64F || input == CUDA_C_64F;
  const Types types{input, output, is_double ? CUBLAS_COMPUTE_64F : CUBLAS_COMPUTE_32F};
  for (int round = 0; round < 3; ++round) (check_random_gemv<form>(dice, types, routines), ...);
}

TEST_CASE("gemv is exact, with any increments", "[every_chip]") {
  Dice dice;
  check_routines<Form::single>(dice, CUDA_R_32F, CUDA_R_32F, TWINS(cublasSgemv));
  check_routines<Form::single>(dice, CUDA_R_64F, CUDA_R_64F, TWINS(cublasDgemv));
  check_routines<Form::single>(dice, CUDA_C_32F, CUDA_C_32F, TWINS(cublasCgemv));
  check_routines<Form::single>(dice, CUDA_C_64F, CUDA_C_64F, TWINS(cublasZgemv));
}

TEST_CASE("so are its strided batches", "[every_chip]") {
  Dice dice;
  check_routines<Form::strided>(dice, CUDA_R_32F, CUDA_R_32F, TWINS(cublasSgemvStridedBatched));
  check_routines<Form::strided>(dice, CUDA_R_64F, CUDA_R_64F, TWINS(cublasDgemvStridedBatched));
  check_routines<Form::strided>(dice, CUDA_C_32F, CUDA_C_32F, TWINS(cublasCgemvStridedBatched));
  check_routines<Form::strided>(dice, CUDA_C_64F, CUDA_C_64F, TWINS(cublasZgemvStridedBatched));
  check_routines<Form::strided>(dice, CUDA_R_16F, CUDA_R_16F, TWINS(cublasHSHgemvStridedBatched));
  check_routines<Form::strided>(dice, CUDA_R_16F, CUDA_R_32F, TWINS(cublasHSSgemvStridedBatched));
  check_routines<Form::strided>(dice, CUDA_R_16BF, CUDA_R_16BF, TWINS(cublasTSTgemvStridedBatched));
  check_routines<Form::strided>(dice, CUDA_R_16BF, CUDA_R_32F, TWINS(cublasTSSgemvStridedBatched));
}

TEST_CASE("so are its batches of pointer arrays", "[every_chip]") {
  Dice dice;
  check_routines<Form::pointer_arrays>(dice, CUDA_R_32F, CUDA_R_32F, TWINS(cublasSgemvBatched));
  check_routines<Form::pointer_arrays>(dice, CUDA_R_64F, CUDA_R_64F, TWINS(cublasDgemvBatched));
  check_routines<Form::pointer_arrays>(dice, CUDA_C_32F, CUDA_C_32F, TWINS(cublasCgemvBatched));
  check_routines<Form::pointer_arrays>(dice, CUDA_C_64F, CUDA_C_64F, TWINS(cublasZgemvBatched));
  check_routines<Form::pointer_arrays>(dice, CUDA_R_16F, CUDA_R_16F, TWINS(cublasHSHgemvBatched));
  check_routines<Form::pointer_arrays>(dice, CUDA_R_16F, CUDA_R_32F, TWINS(cublasHSSgemvBatched));
  check_routines<Form::pointer_arrays>(dice, CUDA_R_16BF, CUDA_R_16BF, TWINS(cublasTSTgemvBatched));
  check_routines<Form::pointer_arrays>(dice, CUDA_R_16BF, CUDA_R_32F, TWINS(cublasTSSgemvBatched));
}

TEST_CASE("gemv leaves y alone when A is empty, and when it refuses a call") {
  const ScopedHandle handle;
  const float two = 2;
  float y = 7;
  const auto gemv = [&](int m, int n, int lda, const float* x, int incx, int incy) {
    return cublasSgemv(handle, CUBLAS_OP_N, m, n, &two, &two, lda, x, incx, &two, &y, incy);
  };
  CHECK(gemv(1, 0, 1, &two, 1, 1) == CUBLAS_STATUS_SUCCESS);
  CHECK(gemv(0, 1, 1, &two, 1, 1) == CUBLAS_STATUS_SUCCESS);
  CHECK(gemv(1, -1, 1, &two, 1, 1) == CUBLAS_STATUS_INVALID_VALUE);
  CHECK(gemv(2, 1, 1, &two, 1, 1) == CUBLAS_STATUS_INVALID_VALUE);
  CHECK(gemv(1, 1, 1, &two, 0, 1) == CUBLAS_STATUS_INVALID_VALUE);
  CHECK(gemv(1, 1, 1, &two, 1, 0) == CUBLAS_STATUS_INVALID_VALUE);
  CHECK(stderr_of([&] { gemv(1, 2, 1, nullptr, -1, 2); }) ==
        "tgblas: cublasSgemv_v2: x = null, but it must point to data\n");
  CHECK(y == 7);
}

}  // namespace
}  // namespace tgblas::test
