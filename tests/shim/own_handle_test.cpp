// tgblas alone in the process: its own handles, the settings, and tgblas.h.
#include <array>
#include <catch2/catch_test_macros.hpp>
#include <set>
#include <thread>

#include "shim/policy.hpp"
#include "support.hpp"
#include "tgblas/tgblas.h"
#include "workspace_probe.hpp"

namespace tgblas::test {
namespace {

template <class Value>
void check_round_trip(cublasStatus_t (*set)(cublasHandle_t, Value),
                      cublasStatus_t (*get)(cublasHandle_t, Value*), Value value) {
  const ScopedHandle changed;
  const ScopedHandle other;
  Value found{};
  CHECK(set(changed, value) == CUBLAS_STATUS_SUCCESS);
  CHECK(get(changed, &found) == CUBLAS_STATUS_SUCCESS);
  CHECK(found == value);
  CHECK(get(other, &found) == CUBLAS_STATUS_SUCCESS);
  CHECK(found == Value{});
  CHECK(get(changed, nullptr) == CUBLAS_STATUS_INVALID_VALUE);
  CHECK(set(nullptr, value) == CUBLAS_STATUS_NOT_INITIALIZED);
}

TEST_CASE("each handle keeps its own state") {
  check_round_trip(cublasSetStream, cublasGetStream, reinterpret_cast<cudaStream_t>(0x40));
  check_round_trip(cublasSetPointerMode, cublasGetPointerMode, CUBLAS_POINTER_MODE_DEVICE);
  check_round_trip(cublasSetMathMode, cublasGetMathMode, CUBLAS_TF32_TENSOR_OP_MATH);
  check_round_trip(cublasSetAtomicsMode, cublasGetAtomicsMode, CUBLAS_ATOMICS_ALLOWED);
  check_round_trip(cublasSetSmCountTarget, cublasGetSmCountTarget, 1);
  check_round_trip<cublasEmulationStrategy_t>(cublasSetEmulationStrategy, cublasGetEmulationStrategy,
                                              CUBLAS_EMULATION_STRATEGY_EAGER);
  CHECK(cublasSetEmulationStrategy(ScopedHandle(), static_cast<cublasEmulationStrategy_t>(3)) ==
        CUBLAS_STATUS_INVALID_VALUE);
}

#if CUBLAS_VER_MAJOR * 100 + CUBLAS_VER_MINOR >= 1301
TEST_CASE("a handle keeps the settings of fixed-point emulation") {
  int bits = 0;
  check_round_trip(cublasSetFixedPointEmulationMantissaControl, cublasGetFixedPointEmulationMantissaControl,
                   CUDA_EMULATION_MANTISSA_CONTROL_FIXED);
  check_round_trip(cublasSetFixedPointEmulationMaxMantissaBitCount,
                   cublasGetFixedPointEmulationMaxMantissaBitCount, 55);
  check_round_trip(cublasSetFixedPointEmulationMantissaBitOffset,
                   cublasGetFixedPointEmulationMantissaBitOffset, -8);
  check_round_trip(cublasSetFixedPointEmulationMantissaBitCountPointer,
                   cublasGetFixedPointEmulationMantissaBitCountPointer, &bits);

  const ScopedHandle handle;
  cudaEmulationSpecialValuesSupport mask{};
  cublasGetEmulationSpecialValuesSupport(handle, &mask);
  CHECK(mask == CUDA_EMULATION_SPECIAL_VALUES_SUPPORT_DEFAULT);
  cublasSetEmulationSpecialValuesSupport(handle, CUDA_EMULATION_SPECIAL_VALUES_SUPPORT_NAN);
  cublasGetEmulationSpecialValuesSupport(handle, &mask);
  CHECK(mask == CUDA_EMULATION_SPECIAL_VALUES_SUPPORT_NAN);
}
#endif

TEST_CASE("without a workspace, scratch of our own is used as far as the cap allows") {
  const ScopedHandle handle;
  const auto held_after_a_split = [&](const char* cap) {
    const ScopedSetting setting("TGBLAS_SCRATCH_MIB", cap);
    CHECK_FALSE(WorkspaceProbe().is_used_by(handle));
    return tgblas_scratch_bytes();
  };
  CHECK(held_after_a_split("0") == 0);
  CHECK(held_after_a_split("") == 2 << 20);
  CHECK(held_after_a_split("1") == 256 << 10);
  CHECK(held_after_a_split("0") == 0);
}

TEST_CASE("a workspace is used until the stream is set, or it is taken back") {
  const ScopedHandle handle;
  WorkspaceProbe probe;
  probe.lend_to(handle);
  CHECK(probe.is_used_by(handle));
  cublasSetStream(handle, nullptr);
  CHECK_FALSE(probe.is_used_by(handle));
  probe.lend_to(handle);
  cublasSetWorkspace(handle, nullptr, 1 << 20);
  CHECK_FALSE(probe.is_used_by(handle));
}

TEST_CASE("a size that the kernels cannot index is refused at once") {
  const ScopedHandle handle;
  constexpr std::int64_t huge = std::int64_t{1} << 31;
  float one = 1;
  const auto gemm = [&](std::int64_t m, std::int64_t n, std::int64_t k, std::int64_t count) {
    return cublasSgemmStridedBatched_64(handle, CUBLAS_OP_N, CUBLAS_OP_N, m, n, k, &one, &one, m, 0, &one, k,
                                        0, &one, &one, m, 0, count);
  };
  CHECK(gemm(huge, 1, 1, 1) == CUBLAS_STATUS_NOT_SUPPORTED);
  CHECK(gemm(1, huge, 1, 1) == CUBLAS_STATUS_NOT_SUPPORTED);
  CHECK(gemm(1, 1, huge, 1) == CUBLAS_STATUS_NOT_SUPPORTED);
  CHECK(gemm(1, 1, 1, huge) == CUBLAS_STATUS_NOT_SUPPORTED);
  CHECK(gemm(huge, 0, 1, 1) == CUBLAS_STATUS_SUCCESS);
  CHECK(one == 1);
}

TEST_CASE("a handle that nobody made is refused") {
  std::array<std::uint64_t, 8> zeros{};
  CHECK(SmallGemm().run(reinterpret_cast<cublasHandle_t>(zeros.data())) == CUBLAS_STATUS_NOT_INITIALIZED);
}

TEST_CASE("the version and the status strings are cuBLAS's") {
  int version = 0;
  CHECK(cublasGetVersion(ScopedHandle(), &version) == CUBLAS_STATUS_SUCCESS);
  CHECK(version / 100 == CUBLAS_VER_MAJOR * 100 + CUBLAS_VER_MINOR);
  int digits = 0;
  for (const libraryPropertyType type : {MAJOR_VERSION, MINOR_VERSION, PATCH_LEVEL}) {
    int part = 0;
    CHECK(cublasGetProperty(type, &part) == CUBLAS_STATUS_SUCCESS);
    digits = digits * 100 + part;
  }
  CHECK(digits == version);
  CHECK(cublasGetProperty(static_cast<libraryPropertyType>(3), &digits) == CUBLAS_STATUS_INVALID_VALUE);
  CHECK(std::string(cublasGetStatusString(CUBLAS_STATUS_NOT_INITIALIZED)) ==
        "the library was not initialized");
  CHECK(std::string(cublasGetStatusName(static_cast<cublasStatus_t>(2))) == "unrecognized status");
}

TEST_CASE("threads with their own handles are all served and counted") {
  constexpr int calls = 5;
  const std::uint64_t before = tgblas_calls_served();
  std::array<SmallGemm, 4> gemms;
  {
    std::vector<std::jthread> threads;
    threads.reserve(gemms.size());
    for (SmallGemm& gemm : gemms) {
      threads.emplace_back([&gemm] {
        const ScopedHandle handle;
        gemm.beta.set(0, 1);
        for (int call = 0; call < calls; ++call) gemm.run(handle);
      });
    }
  }
  for (const SmallGemm& gemm : gemms) CHECK(gemm.c.get(255) == 7 + calls * 16);
  CHECK(tgblas_calls_served() - before == gemms.size() * calls);
}

// The selector is free to keep more precision, so force a family whose f32 kernels all round.
TEST_CASE("f32 is rounded to tf32 only where a mode allows it") {
  const ScopedSetting forced("TGBLAS_KERNEL", "mma_sync");
  const auto rounds = [](cublasComputeType_t compute, int math_mode) {
    const ScopedHandle handle;
    cublasSetMathMode(handle, static_cast<cublasMath_t>(math_mode));
    SmallGemm gemm(CUDA_R_32F, CUDA_R_32F, compute);
    gemm.a.set(0, 1 + 0x1p-12);
    return gemm.run(handle) == CUBLAS_STATUS_SUCCESS && gemm.c.get(0) == 16;
  };
  CHECK(rounds(CUBLAS_COMPUTE_32F_FAST_TF32, CUBLAS_DEFAULT_MATH));
  CHECK(rounds(CUBLAS_COMPUTE_32F,
               CUBLAS_TF32_TENSOR_OP_MATH | CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION));
  CHECK_FALSE(rounds(CUBLAS_COMPUTE_32F, CUBLAS_DEFAULT_MATH));
  CHECK_FALSE(rounds(CUBLAS_COMPUTE_32F_PEDANTIC, CUBLAS_TF32_TENSOR_OP_MATH));
  CHECK_FALSE(rounds(CUBLAS_COMPUTE_32F_FAST_TF32, CUBLAS_PEDANTIC_MATH));
}

TEST_CASE("with TGBLAS_MODE off and no cuBLAS, a call is refused and not counted") {
  const ScopedSetting off("TGBLAS_MODE", "off");
  const std::uint64_t before = tgblas_calls_served();
  SmallGemm gemm;
  cublasStatus_t status{};
  CHECK(stderr_of([&] {
          status = gemm.run(ScopedHandle());
        }).starts_with("tgblas: cublasGemmEx: TGBLAS_MODE = off"));
  CHECK(status == CUBLAS_STATUS_NOT_SUPPORTED);
  CHECK(gemm.c.get(0) == 7);
  CHECK(tgblas_calls_served() == before);
  CHECK(tgblas_calls_forwarded() == 0);
}

TEST_CASE("TGBLAS_KERNEL forces a family, and is blamed when that cannot take the call") {
  const ScopedHandle handle;
  const ScopedSetting forced("TGBLAS_KERNEL", "mma_sync");
  CHECK(SmallGemm().run(handle) == CUBLAS_STATUS_SUCCESS);
  CHECK(std::string(tgblas_last_kernel()).starts_with("mma_sync_"));

  SmallGemm exact(CUDA_R_32F);
  cublasStatus_t status{};
  CHECK(stderr_of([&] {
          status = exact.run(handle);
        }).starts_with("tgblas: cublasGemmEx: TGBLAS_KERNEL = mma_sync"));
  CHECK(status == CUBLAS_STATUS_NOT_SUPPORTED);
}

TEST_CASE("tgblas_set refuses what it does not know, and changes nothing") {
  const ScopedSetting forced("TGBLAS_KERNEL", "mma_sync");
  for (const auto& setting : {std::pair{"TGBLAS_MODE", "never"},
                              {"TGBLAS_KERNEL", "mma_s"},
                              {"MODE", "off"},
                              {"TGBLAS_SCRATCH_MIB", "-1"},
                              {"TGBLAS_SCRATCH_MIB", "1G"},
                              {"TGBLAS_SCRATCH_MIB", "0.5"},
                              {"TGBLAS_SCRATCH_MIB", "1048577"},
                              {"TGBLAS_SCRATCH_MIB", "99999999999999999999"}}) {
    int result = 0;
    const std::string printed = stderr_of([&] { result = tgblas_set(setting.first, setting.second); });
    CHECK(result == -1);
    CHECK(printed.find(setting.first) != std::string::npos);
  }
  CHECK(tgblas_set(nullptr, "off") == -1);
  CHECK(SmallGemm().run(ScopedHandle()) == CUBLAS_STATUS_SUCCESS);
  CHECK(std::string(tgblas_last_kernel()).starts_with("mma_sync_"));
}

TEST_CASE("the kernel table describes the kernel that ran") {
  REQUIRE(SmallGemm(CUDA_R_16BF).run(ScopedHandle()) == CUBLAS_STATUS_SUCCESS);
  std::set<std::string> names;
  int count = 0;
  for (; const tgblas_kernel_info* info = tgblas_kernel(count); ++count) {
    CHECK(names.insert(info->name).second);
    if (std::string(info->name) != tgblas_last_kernel()) continue;
    CHECK(std::string(info->input_type) + ">" + info->sum_type + " " + info->transa + info->transb ==
          "bf16>f32 NN");
    CHECK(tgblas_kernel_runs_here(count) == 1);
  }
  CHECK(names.contains(tgblas_last_kernel()));
  CHECK(tgblas_kernel(-1) == nullptr);
  CHECK(tgblas_kernel_runs_here(count) == 0);
}

// The simulator plays none of these chips.
TEST_CASE("auto mode leaves only the data-centre chips after Hopper to cuBLAS") {
  for (const int arch : {100, 103, 110}) CHECK(shim::cublas_is_faster_on({.arch = arch}));
  for (const int arch : {75, 90, 120, 121}) CHECK_FALSE(shim::cublas_is_faster_on({.arch = arch}));
}

}  // namespace
}  // namespace tgblas::test
