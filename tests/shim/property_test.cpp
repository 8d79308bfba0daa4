// Random GEMMs of every type and form, through the ABI.
#include <array>
#include <catch2/catch_test_macros.hpp>

#include "random_gemm.hpp"

namespace tgblas::test {
namespace {

constexpr std::array<Types, 19> served_types{{
    {CUDA_R_16F, CUDA_R_16F, CUBLAS_COMPUTE_16F},
    {CUDA_R_16F, CUDA_R_16F, CUBLAS_COMPUTE_32F},
    {CUDA_R_16F, CUDA_R_32F, CUBLAS_COMPUTE_32F},
    {CUDA_R_16BF, CUDA_R_16BF, CUBLAS_COMPUTE_32F},
    {CUDA_R_16BF, CUDA_R_32F, CUBLAS_COMPUTE_32F},
    {CUDA_R_32F, CUDA_R_32F, CUBLAS_COMPUTE_32F},
    {CUDA_R_32F, CUDA_R_32F, CUBLAS_COMPUTE_32F_FAST_TF32},
    {CUDA_R_64F, CUDA_R_64F, CUBLAS_COMPUTE_64F},
    {CUDA_R_8I, CUDA_R_32I, CUBLAS_COMPUTE_32I},
    {CUDA_R_8I, CUDA_R_32F, CUBLAS_COMPUTE_32F},
    {CUDA_C_8I, CUDA_C_32F, CUBLAS_COMPUTE_32F},
    {CUDA_C_32F, CUDA_C_32F, CUBLAS_COMPUTE_32F},
    {CUDA_C_64F, CUDA_C_64F, CUBLAS_COMPUTE_64F},
    {CUDA_C_32F, CUDA_C_32F, CUBLAS_COMPUTE_32F_PEDANTIC},
    {CUDA_R_16F, CUDA_R_16F, CUBLAS_COMPUTE_16F_PEDANTIC},
    {CUDA_R_16BF, CUDA_R_16BF, CUBLAS_COMPUTE_32F_PEDANTIC},
    {CUDA_R_32F, CUDA_R_32F, CUBLAS_COMPUTE_32F_PEDANTIC},
    {CUDA_R_64F, CUDA_R_64F, CUBLAS_COMPUTE_64F_PEDANTIC},
    {CUDA_R_8I, CUDA_R_32I, CUBLAS_COMPUTE_32I_PEDANTIC},
}};

void check_random_gemms(Form form, int rounds, int longest_side) {
  const ScopedHandle handle;
  Dice dice;
  Buffer workspace(CUDA_R_8I, 1 << 20, 99);
  for (int round = 0; round < rounds; ++round) {
    for (const Types& types : served_types) {
      const bool scalars_on_device = dice.one_in(3);
      const int sm_target = dice.between(0, 2);
      const int workspace_bytes = dice.one_in(2) ? workspace.size() : 0;
      CAPTURE(scalars_on_device, sm_target, workspace_bytes);
      cublasSetPointerMode(handle, scalars_on_device ? CUBLAS_POINTER_MODE_DEVICE : CUBLAS_POINTER_MODE_HOST);
      cublasSetSmCountTarget(handle, sm_target);
      cublasSetWorkspace(handle, workspace.data(), workspace_bytes);

      RandomGemm gemm(dice, types, draw_recipe(dice, types, form, longest_side));
      CHECK(gemm.run(handle) == CUBLAS_STATUS_SUCCESS);
      gemm.check_result();
    }
  }
}

TEST_CASE("random GEMMs are exact, and touch nothing around C", "[every_chip]") {
  check_random_gemms(Form::single, 12, 160);
}

TEST_CASE("so are batches with positive, negative, zero and interleaved strides", "[every_chip]") {
  check_random_gemms(Form::strided, 6, 72);
}

TEST_CASE("so are batches whose entries lie anywhere, at any alignment", "[every_chip]") {
  check_random_gemms(Form::pointer_arrays, 4, 72);
}

TEST_CASE("without a product to form, the arrays of A and B may be null", "[every_chip]") {
  Dice dice;
  const ScopedHandle handle;
  for (const Types& types : served_types) {
    RandomGemm gemm(
        dice, types,
        {.m = 3, .n = 5, .k = 4, .count = 2, .alpha = 0, .beta = 2, .form = Form::pointer_arrays});
    CHECK(cublasGemmBatchedEx(handle, CUBLAS_OP_N, CUBLAS_OP_N, 3, 5, 4, gemm.alpha_pointer(), nullptr,
                              types.input, 3, nullptr, types.input, 4, gemm.beta_pointer(), gemm.c.array(),
                              types.output, gemm.c.ld(), 2, types.compute,
                              CUBLAS_GEMM_DEFAULT) == CUBLAS_STATUS_SUCCESS);
    gemm.check_result();
  }
}

}  // namespace
}  // namespace tgblas::test
