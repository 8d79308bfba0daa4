#include <array>
#include <catch2/catch_test_macros.hpp>

#include "random_gemm.hpp"

namespace tgblas::test {
namespace {

using Elements = std::array<std::int16_t, 8>;
constexpr Elements source{1, 2, 3, 4, 5, 6, 7, 8};

// `rest` is the stream, if the routine takes one.
template <class... Rest>
struct Copies {
  template <class... Routines>
  static void check_vectors(const Routines&... routines) {
    const auto check = [](const auto& routine) {
      Elements target{};
      CHECK(routine(3, 2, source.data(), 3, target.data(), 2, Rest{}...) == CUBLAS_STATUS_SUCCESS);
      CHECK(target == Elements{1, 0, 4, 0, 7, 0, 0, 0});
    };
    (check(routines), ...);
  }

  template <class... Routines>
  static void check_matrices(const Routines&... routines) {
    const auto check = [](const auto& routine) {
      Elements target{};
      CHECK(routine(3, 2, 2, source.data(), 5, target.data(), 4, Rest{}...) == CUBLAS_STATUS_SUCCESS);
      CHECK(target == Elements{1, 2, 3, 0, 6, 7, 8, 0});
    };
    (check(routines), ...);
  }
};

TEST_CASE("every copy moves its elements and no others") {
  Copies<>::check_vectors(TWINS(cublasSetVector), TWINS(cublasGetVector));
  Copies<>::check_matrices(TWINS(cublasSetMatrix), TWINS(cublasGetMatrix));
  Copies<cudaStream_t>::check_vectors(TWINS(cublasSetVectorAsync), TWINS(cublasGetVectorAsync));
  Copies<cudaStream_t>::check_matrices(TWINS(cublasSetMatrixAsync), TWINS(cublasGetMatrixAsync));
}

TEST_CASE("an empty or a bad copy moves nothing") {
  Elements target{};
  CHECK(cublasSetVector(0, 2, nullptr, 1, nullptr, 1) == CUBLAS_STATUS_SUCCESS);
  CHECK(cublasSetMatrix(0, 2, 2, nullptr, 1, nullptr, 1) == CUBLAS_STATUS_SUCCESS);
  CHECK(cublasSetVector(-1, 2, source.data(), 1, target.data(), 1) == CUBLAS_STATUS_INVALID_VALUE);
  CHECK(cublasSetVector(1, 0, source.data(), 1, target.data(), 1) == CUBLAS_STATUS_INVALID_VALUE);
  CHECK(cublasSetVector(1, 2, source.data(), -1, target.data(), 1) == CUBLAS_STATUS_INVALID_VALUE);
  CHECK(cublasSetVector(1, 2, nullptr, 1, target.data(), 1) == CUBLAS_STATUS_INVALID_VALUE);
  CHECK(cublasSetMatrix(3, 2, 2, source.data(), 3, target.data(), 2) == CUBLAS_STATUS_INVALID_VALUE);
  CHECK(cublasSetVector_64(4, 2, source.data(), std::int64_t{1} << 62, target.data(), 1) ==
        CUBLAS_STATUS_INVALID_VALUE);
  CHECK(target == Elements{});
}

}  // namespace
}  // namespace tgblas::test
