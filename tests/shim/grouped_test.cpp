#include <catch2/catch_test_macros.hpp>
#include <deque>

#include "random_gemm.hpp"

namespace tgblas::test {
namespace {

constexpr Types single_precision{CUDA_R_32F, CUDA_R_32F, CUBLAS_COMPUTE_32F};
constexpr Types double_precision{CUDA_R_64F, CUDA_R_64F, CUBLAS_COMPUTE_64F};

// Some of the groups are empty, in each of the ways that they can be.
template <class Int>
struct Groups {
  Groups(Dice& dice, const Types& element_types, int count, int longest_side, bool same_ops = false)
      : types(element_types), alpha(scalar_type_of(types.compute, types.output), count, 0), beta(alpha) {
    for (int index = 0; index < count; ++index) {
      GemmRecipe recipe = draw_recipe(dice, types, Form::pointer_arrays, longest_side);
      if (same_ops) recipe.transa = recipe.transb = CUBLAS_OP_T;
      if (index % 7 == 2) recipe.count = 0;
      if (index % 7 == 4) (dice.one_in(2) ? recipe.m : recipe.n) = 0;
      alpha.set(index, recipe.alpha);
      beta.set(index, recipe.beta);
      append(gemms.emplace_back(dice, types, recipe));
    }
  }

  void append(RandomGemm& gemm) {
    transa.push_back(gemm.transa);
    transb.push_back(gemm.transb);
    m.push_back(gemm.m);
    n.push_back(gemm.n);
    k.push_back(gemm.k);
    lda.push_back(gemm.a.ld());
    ldb.push_back(gemm.b.ld());
    ldc.push_back(gemm.c.ld());
    sizes.push_back(gemm.count);
    for (void* pointer : gemm.a.pointers()) a.push_back(pointer);
    for (void* pointer : gemm.b.pointers()) b.push_back(pointer);
    for (void* pointer : gemm.c.pointers()) c.push_back(pointer);
  }

  template <bool names_types, class Routine>
  cublasStatus_t run(cublasHandle_t handle, const Routine& routine) {
    const auto of = [](std::vector<void*>& pointers, cudaDataType type, const std::vector<Int>& ld) {
      return std::tuple_cat(std::tuple(AnyPointer{pointers.data()}), only_if<names_types>(type),
                            std::tuple(ld.data()));
    };
    return std::apply(routine, std::tuple_cat(std::tuple(handle, transa.data(), transb.data(), m.data(),
                                                         n.data(), k.data(), AnyPointer{alpha.data()}),
                                              of(a, types.input, lda), of(b, types.input, ldb),
                                              std::tuple(AnyPointer{beta.data()}), of(c, types.output, ldc),
                                              std::tuple(static_cast<Int>(sizes.size()), sizes.data()),
                                              only_if<names_types>(types.compute)));
  }

  template <bool names_types, class Routine>
  void check(const Routine& routine) {
    CHECK(run<names_types>(ScopedHandle(), routine) == CUBLAS_STATUS_SUCCESS);
    for (const RandomGemm& gemm : gemms) gemm.check_result();
  }

  Types types;
  Buffer alpha, beta;
  std::deque<RandomGemm> gemms;
  std::vector<cublasOperation_t> transa, transb;
  std::vector<Int> m, n, k, lda, ldb, ldc, sizes;
  std::vector<void*> a, b, c;
};

TEST_CASE("groups of any shapes and ops are exact", "[every_chip]") {
  Dice dice;
  for (const Types& types : {single_precision,
                             double_precision,
                             {CUDA_R_32F, CUDA_R_32F, CUBLAS_COMPUTE_32F_FAST_TF32},
                             {CUDA_R_16F, CUDA_R_16F, CUBLAS_COMPUTE_16F},
                             {CUDA_R_16F, CUDA_R_16F, CUBLAS_COMPUTE_32F},
                             {CUDA_R_16F, CUDA_R_16F, CUBLAS_COMPUTE_32F_PEDANTIC},
                             {CUDA_R_16BF, CUDA_R_16BF, CUBLAS_COMPUTE_32F},
                             {CUDA_R_16BF, CUDA_R_32F, CUBLAS_COMPUTE_32F}}) {
    Groups<int>(dice, types, 8, 140).check<true>(cublasGemmGroupedBatchedEx);
  }
}

TEST_CASE("there may be more groups than one launch takes", "[every_chip]") {
  Dice dice;
  Groups<int>(dice, single_precision, 100, 6, true).check<false>(cublasSgemmGroupedBatched);
}

TEST_CASE("the other grouped routines") {
  Dice dice;
  Groups<std::int64_t>(dice, single_precision, 6, 20).check<true>(cublasGemmGroupedBatchedEx_64);
  Groups<std::int64_t>(dice, single_precision, 6, 20).check<false>(cublasSgemmGroupedBatched_64);
  Groups<int>(dice, double_precision, 6, 20).check<false>(cublasDgemmGroupedBatched);
  Groups<std::int64_t>(dice, double_precision, 6, 20).check<false>(cublasDgemmGroupedBatched_64);
}

TEST_CASE("a refused grouped call computes none of its groups") {
  Dice dice;
  const ScopedHandle handle;
  Groups<std::int64_t> groups(dice, single_precision, 4, 9);
  for (RandomGemm& gemm : groups.gemms) gemm.expected = gemm.c;
  cublasStatus_t expected = CUBLAS_STATUS_INVALID_VALUE;
  std::string blamed;
  SECTION("a short leading dimension") {
    groups.ldc.back() = 0;
    blamed = "group 3: ldc = 0";
  }
  SECTION("a negative size") {
    groups.sizes.back() = -1;
    blamed = "group 3: group_size = -1";
  }
  SECTION("a null array") {
    groups.k = std::vector<std::int64_t>();
    blamed = "k_array = null";
  }
  SECTION("a size past the limit") {
    groups.sizes.back() = std::int64_t{1} << 31;
    groups.beta.set(3, 2);
    expected = CUBLAS_STATUS_NOT_SUPPORTED;
    blamed = "batchCount = 2147483648";
  }
  SECTION("too many tiles in all") {
    groups.sizes.back() = groups.m.back() = groups.n.back() = groups.lda.back() = groups.ldb.back() =
        groups.ldc.back() = 1 << 20;
    groups.beta.set(3, 2);
    expected = CUBLAS_STATUS_NOT_SUPPORTED;
    blamed = "the groups have 2^31 tiles or more";
  }
  SECTION("scalars on the device") {
    cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_DEVICE);
    expected = CUBLAS_STATUS_NOT_SUPPORTED;
    blamed = "the pointer mode is DEVICE";
  }
  cublasStatus_t status{};
  const std::string printed =
      stderr_of([&] { status = groups.run<false>(handle, cublasSgemmGroupedBatched_64); });
  CHECK(status == expected);
  CHECK(printed.starts_with("tgblas: cublasSgemmGroupedBatched_64: " + blamed));
  for (const RandomGemm& gemm : groups.gemms) gemm.check_result();
}

TEST_CASE("with no groups, every array may be null") {
  const ScopedHandle handle;
  const auto call = [&](int count) {
    const AnyPointer null{nullptr};
    return cublasSgemmGroupedBatched(handle, null, null, null, null, null, null, null, null, null, null, null,
                                     null, null, count, null);
  };
  CHECK(call(0) == CUBLAS_STATUS_SUCCESS);
  CHECK(call(-1) == CUBLAS_STATUS_INVALID_VALUE);
}

}  // namespace
}  // namespace tgblas::test
