// A batch of GEMMs on small integers, so that there is exactly one right answer.
#pragma once

#include <tuple>

#include "random_matrices.hpp"

// A routine and its _64 twin, as two callables.
#define TWINS(name)                                     \
  [](auto... arguments) { return name(arguments...); }, \
      [](auto... arguments) { return name##_64(arguments...); }

namespace tgblas::test {

// The arguments that only some routines of a family take.
template <bool present, class... Arguments>
auto only_if([[maybe_unused]] Arguments... arguments) {
  if constexpr (present) {
    return std::tuple(arguments...);
  } else {
    return std::tuple();
  }
}

struct Types {
  cudaDataType input;
  cudaDataType output;
  cublasComputeType_t compute;
};

enum class Form : std::uint8_t { single, strided, pointer_arrays };

struct GemmRecipe {
  cublasOperation_t transa = CUBLAS_OP_N;
  cublasOperation_t transb = CUBLAS_OP_N;
  int m = 1;
  int n = 1;
  int k = 1;
  int count = 1;
  Value alpha = 1;
  Value beta = 0;
  Form form = Form::single;
};

GemmRecipe draw_recipe(Dice& dice, const Types& types, Form form, int longest_side);

// What a zero multiplies stays poisoned, because it must not be read.
struct RandomGemm : GemmRecipe {
  RandomGemm(Dice& dice, const Types& element_types, const GemmRecipe& recipe);

  AnyPointer alpha_pointer() { return {alpha_buffer.data()}; }
  AnyPointer beta_pointer() { return {beta_buffer.data()}; }

  // Through the Ex routine of its form.
  cublasStatus_t run(cublasHandle_t handle);

  // Fails the test unless C is right, and nothing around it has changed.
  void check_result() const;

  Types types;
  bool aligned;
  Buffer alpha_buffer, beta_buffer;
  Matrices a, b, c, expected;
};

Spacing draw_spacing(Dice& dice, Form form, bool is_output);

}  // namespace tgblas::test
