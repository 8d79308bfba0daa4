// Each GEMM routine and its _64 twin, called once by name.
#include <catch2/catch_test_macros.hpp>

#include "random_gemm.hpp"

namespace tgblas::test {
namespace {

constexpr Types h{CUDA_R_16F, CUDA_R_16F, CUBLAS_COMPUTE_16F};
constexpr Types s{CUDA_R_32F, CUDA_R_32F, CUBLAS_COMPUTE_32F};
constexpr Types d{CUDA_R_64F, CUDA_R_64F, CUBLAS_COMPUTE_64F};
constexpr Types c{CUDA_C_32F, CUDA_C_32F, CUBLAS_COMPUTE_32F};
constexpr Types z{CUDA_C_64F, CUDA_C_64F, CUBLAS_COMPUTE_64F};
constexpr Types mixed_real{CUDA_R_16BF, CUDA_R_32F, CUBLAS_COMPUTE_32F};
constexpr Types mixed_complex{CUDA_C_8I, CUDA_C_32F, CUBLAS_COMPUTE_32F};

enum class TypeArguments : std::uint8_t { none, matrices, all };

// `routine` has the handle, the ops, the sizes and alpha bound already.
template <Form form, TypeArguments type_arguments, class Routine>
cublasStatus_t pass_matrices(const Routine& routine, RandomGemm& gemm) {
  const auto [input, output, compute] = gemm.types;
  const auto of = [](Matrices& matrices, cudaDataType type) {
    const AnyPointer data = form == Form::pointer_arrays ? matrices.array() : matrices.first();
    return std::tuple_cat(std::tuple(data), only_if < type_arguments != TypeArguments::none > (type),
                          std::tuple(matrices.ld()), only_if < form == Form::strided > (matrices.stride()));
  };
  return std::apply(
      routine,
      std::tuple_cat(of(gemm.a, input), of(gemm.b, input), std::tuple(gemm.beta_pointer()),
                     of(gemm.c, output), only_if < form != Form::single > (gemm.count),
                     only_if < type_arguments == TypeArguments::all > (compute, CUBLAS_GEMM_DEFAULT)));
}

// With sizes, scalars and ops that all differ, so that no two arguments can be swapped unnoticed.
template <Form form, TypeArguments type_arguments = TypeArguments::none, class... Routines>
void check_routines(Dice& dice, const Types& types, const Routines&... routines) {
  const ScopedHandle handle;
  const auto check = [&](const auto& routine) {
    RandomGemm gemm(dice, types,
                    {.transa = CUBLAS_OP_C,
                     .m = 5,
                     .n = 7,
                     .k = 20,
                     .count = form == Form::single ? 1 : 3,
                     .alpha = is_complex(types.output) ? Value(2, 1) : 2,
                     .beta = -1,
                     .form = form});
    const auto bound = [&](auto... rest) {
      return routine(cublasHandle_t{handle}, gemm.transa, gemm.transb, gemm.m, gemm.n, gemm.k,
                     gemm.alpha_pointer(), rest...);
    };
    CHECK(pass_matrices<form, type_arguments>(bound, gemm) == CUBLAS_STATUS_SUCCESS);
    gemm.check_result();
  };
  (check(routines), ...);
}

TEST_CASE("every routine for a single GEMM") {
  Dice dice;
  check_routines<Form::single>(dice, h, TWINS(cublasHgemm));
  check_routines<Form::single>(dice, s, TWINS(cublasSgemm));
  check_routines<Form::single>(dice, d, TWINS(cublasDgemm));
  check_routines<Form::single>(dice, c, TWINS(cublasCgemm), TWINS(cublasCgemm3m));
  check_routines<Form::single>(dice, z, TWINS(cublasZgemm), TWINS(cublasZgemm3m));
  check_routines<Form::single, TypeArguments::matrices>(dice, mixed_real, TWINS(cublasSgemmEx));
  check_routines<Form::single, TypeArguments::matrices>(dice, mixed_complex, TWINS(cublasCgemmEx),
                                                        TWINS(cublasCgemm3mEx));
  check_routines<Form::single, TypeArguments::all>(dice, mixed_real, TWINS(cublasGemmEx));
}

TEST_CASE("every routine for a strided batch") {
  Dice dice;
  check_routines<Form::strided>(dice, h, TWINS(cublasHgemmStridedBatched));
  check_routines<Form::strided>(dice, s, TWINS(cublasSgemmStridedBatched));
  check_routines<Form::strided>(dice, d, TWINS(cublasDgemmStridedBatched));
  check_routines<Form::strided>(dice, c, TWINS(cublasCgemmStridedBatched),
                                TWINS(cublasCgemm3mStridedBatched));
  check_routines<Form::strided>(dice, z, TWINS(cublasZgemmStridedBatched));
  check_routines<Form::strided, TypeArguments::all>(dice, mixed_real, TWINS(cublasGemmStridedBatchedEx));
}

TEST_CASE("every routine for pointer arrays") {
  Dice dice;
  check_routines<Form::pointer_arrays>(dice, h, TWINS(cublasHgemmBatched));
  check_routines<Form::pointer_arrays>(dice, s, TWINS(cublasSgemmBatched));
  check_routines<Form::pointer_arrays>(dice, d, TWINS(cublasDgemmBatched));
  check_routines<Form::pointer_arrays>(dice, c, TWINS(cublasCgemmBatched), TWINS(cublasCgemm3mBatched));
  check_routines<Form::pointer_arrays>(dice, z, TWINS(cublasZgemmBatched));
  check_routines<Form::pointer_arrays, TypeArguments::all>(dice, mixed_real, TWINS(cublasGemmBatchedEx));
}

TEST_CASE("real scalars do not go with complex matrices, nor the reverse") {
  const ScopedHandle handle;
  cuComplex value{1, 1};
  const auto call = [&](auto routine, cudaDataType type) {
    const AnyPointer all{&value};
    return routine(handle, CUBLAS_OP_N, CUBLAS_OP_N, 1, 1, 1, all, all, type, 1, all, type, 1, all, all, type,
                   1);
  };
  CHECK(call(cublasSgemmEx, CUDA_C_32F) == CUBLAS_STATUS_NOT_SUPPORTED);
  CHECK(call(cublasCgemmEx, CUDA_R_32F) == CUBLAS_STATUS_NOT_SUPPORTED);
}

}  // namespace
}  // namespace tgblas::test
