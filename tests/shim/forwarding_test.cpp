// tgblas beside two cuBLAS versions, both loaded late and privately.
#include <dlfcn.h>

#include <atomic>
#include <catch2/catch_test_macros.hpp>
#include <list>
#include <stdexcept>
#include <thread>

#include "count_allocations.hpp"
#include "programs/stub_cublas.hpp"
#include "support.hpp"
#include "tgblas/tgblas.h"
#include "workspace_probe.hpp"

namespace tgblas::test {
namespace {

class Plugin {
 public:
  explicit Plugin(const char* path) : module_(dlopen(path, RTLD_NOW | RTLD_LOCAL)) {
    if (module_ == nullptr) throw std::runtime_error(dlerror());
  }

  // The plugin's own function, or one of its cuBLAS that does not pass through tgblas.
  template <class Function>
  Function* find(const char* name) const {
    return reinterpret_cast<Function*>(dlsym(module_, name));
  }

  [[nodiscard]] ScopedHandle create() const {
    return ScopedHandle(find<decltype(cublasCreate)>("plugin_create"));
  }

 private:
  void* module_;
};

struct Process {
  ScopedHandle made_before_cublas;
  Plugin with_12{PLUGIN_12};
  Plugin with_13{PLUGIN_13};
};

const Process& process() {
  static const Process instance;
  return instance;
}

const StubHandle& stub_of(cublasHandle_t handle) { return *reinterpret_cast<const StubHandle*>(handle); }

int major_of(cublasHandle_t handle) {
  int version = 0;
  cublasGetVersion(handle, &version);
  return version / 10000;
}

SmallGemm unserved_gemm() { return SmallGemm(CUDA_R_8U, CUDA_R_32F); }

TEST_CASE("a handle is made by the caller's cuBLAS, and is forwarded only there") {
  const ScopedHandle handle_13 = process().with_13.create();
  const ScopedHandle handle_12 = process().with_12.create();
  CHECK(major_of(handle_12) == 12);
  CHECK(major_of(handle_13) == 13);

  const std::uint64_t before = tgblas_calls_forwarded();
  for (cublasHandle_t handle : std::array<cublasHandle_t, 2>{handle_12, handle_13}) {
    CHECK(stderr_of([&] { unserved_gemm().run(handle); }).empty());
    CHECK(stub_of(handle).gemms == 1);
  }
  CHECK(tgblas_calls_forwarded() - before == 2);
}

TEST_CASE("a caller with no cuBLAS of its own gets the first that was loaded") {
  process();
  CHECK(stub_of(ScopedHandle()).major == 12);
  CHECK(major_of(nullptr) == 12);
}

TEST_CASE("a handle from before cuBLAS arrived stays ours") {
  CHECK(SmallGemm().run(process().made_before_cublas) == CUBLAS_STATUS_SUCCESS);
  CHECK(unserved_gemm().run(process().made_before_cublas) == CUBLAS_STATUS_NOT_SUPPORTED);
}

TEST_CASE("a handle made out of our sight belongs to the cuBLAS of its first caller") {
  const Plugin& plugin = process().with_13;
  const ScopedHandle handle(plugin.find<decltype(cublasCreate)>("cublasCreate_v2"));
  CHECK(plugin.find<decltype(cublasSetStream)>("plugin_set_stream")(handle, nullptr) ==
        CUBLAS_STATUS_SUCCESS);
  CHECK(unserved_gemm().run(handle) == CUBLAS_STATUS_SUCCESS);
  CHECK(stub_of(handle).gemms == 1);
}

TEST_CASE("a real handle holds the state, and a served call obeys it") {
  const Plugin& plugin = process().with_13;
  const ScopedHandle handle = plugin.create();
  SmallGemm gemm(CUDA_R_32F);
  CHECK(cublasSetWorkspace(handle, gemm.b.data(), 4) == CUBLAS_STATUS_SUCCESS);
  CHECK(stub_of(handle).workspace == gemm.b.data());

  plugin.find<decltype(cublasSetMathMode)>("cublasSetMathMode")(handle, CUBLAS_TF32_TENSOR_OP_MATH);
  const ScopedSetting only_tf32("TGBLAS_KERNEL", "mma_sync");
  CHECK(gemm.run(handle) == CUBLAS_STATUS_SUCCESS);
  CHECK(gemm.c.get(0) == 16);
  CHECK(stub_of(handle).gemms == 0);
}

TEST_CASE("the workspace of a real handle is used until its stream is set, even out of our sight") {
  const Plugin& plugin = process().with_13;
  const ScopedHandle handle = plugin.create();
  WorkspaceProbe probe;
  probe.lend_to(handle);
  CHECK(probe.is_used_by(handle));
  CHECK_FALSE(probe.is_used_by(plugin.create()));
  cublasSetStream(handle, nullptr);
  CHECK_FALSE(probe.is_used_by(handle));

  probe.lend_to(handle);
  plugin.find<decltype(cublasSetStream)>("cublasSetStream_v2")(handle, reinterpret_cast<cudaStream_t>(0x40));
  CHECK_FALSE(probe.is_used_by(handle));
}

TEST_CASE("the companions go to cuBLAS, and are not counted") {
  const ScopedHandle handle = process().with_13.create();
  const std::uint64_t before = tgblas_calls_served() + tgblas_calls_forwarded();
  std::array<float, 5> floats{1, 2, 3, 4, 5};
  auto& [alpha, a, x, beta, y] = floats;
  CHECK(cublasSgemv(handle, CUBLAS_OP_T, 3, 4, &alpha, &a, 5, &x, 6, &beta, &y, -7) == CUBLAS_STATUS_SUCCESS);
  CHECK(stub_of(handle).arguments == as_words(CUBLAS_OP_T, 3, 4, &alpha, &a, 5, &x, 6, &beta, &y, -7));
  CHECK(cublasSetVector(1, sizeof x, &x, 1, &y, 1) == CUBLAS_STATUS_LICENSE_ERROR);
  CHECK(y == 5);
  int major = 0;
  CHECK(cublasGetProperty(MAJOR_VERSION, &major) == CUBLAS_STATUS_SUCCESS);
  CHECK(major == 12);
  CHECK(tgblas_calls_served() + tgblas_calls_forwarded() == before);
}

TEST_CASE("a size that the kernels cannot index is forwarded") {
  const ScopedHandle handle = process().with_13.create();
  constexpr std::int64_t k = std::int64_t{1} << 31;
  float one = 1;
  CHECK(cublasSgemm_64(handle, CUBLAS_OP_N, CUBLAS_OP_N, 1, 2, k, &one, &one, 3, &one, k, &one, &one, 4) ==
        CUBLAS_STATUS_SUCCESS);
  CHECK(stub_of(handle).arguments ==
        as_words(CUBLAS_OP_N, CUBLAS_OP_N, 1, 2, k, &one, &one, 3, &one, k, &one, &one, 4));
}

TEST_CASE("a routine that the program's cuBLAS lacks is not supported") {
  CHECK(cublasSetAtomicsMode(process().with_12.create(), CUBLAS_ATOMICS_ALLOWED) ==
        CUBLAS_STATUS_NOT_SUPPORTED);
}

TEST_CASE("a forwarded call arrives unchanged, and counts once even if cuBLAS calls us back") {
  const ScopedHandle handle = process().with_13.create();
  const ScopedSetting off("TGBLAS_MODE", "off");
  std::array<float, 5> floats{};
  auto& [alpha, a, b, beta, c] = floats;
  const std::uint64_t before = tgblas_calls_forwarded();
  CHECK(cublasSgemm(handle, CUBLAS_OP_T, CUBLAS_OP_C, 3, 4, 5, &alpha, &a, 6, &b, 7, &beta, &c, 8) ==
        CUBLAS_STATUS_SUCCESS);
  CHECK(stub_of(handle).arguments == as_words(CUBLAS_OP_T, CUBLAS_OP_C, 3, 4, 5, &alpha, &a, CUDA_R_32F, 6,
                                              &b, CUDA_R_32F, 7, &beta, &c, CUDA_R_32F, 8, CUBLAS_COMPUTE_32F,
                                              -1));
  CHECK(tgblas_calls_forwarded() - before == 1);
}

TEST_CASE("a bad call gets one line and no count, whichever library refuses it") {
  const ScopedHandle handle = process().with_13.create();
  const std::uint64_t before = tgblas_calls_served() + tgblas_calls_forwarded();
  SmallGemm gemm;
  gemm.m = -1;
  CHECK(stderr_of([&] { gemm.run(handle); }) ==
        "tgblas: cublasGemmEx: m = -1, but it must not be negative\n");
  gemm.b = Buffer(CUDA_R_16BF, 256, 1);
  CHECK(stderr_of([&] { gemm.run(handle); }).starts_with("tgblas: cublasGemmEx: Atype = 2, Btype = 14"));
  CHECK(stub_of(handle).gemms == 0);
  CHECK(tgblas_calls_served() + tgblas_calls_forwarded() == before);
}

TEST_CASE("what a forced kernel cannot take is forwarded, with one notice") {
  const ScopedHandle handle = process().with_13.create();
  const ScopedSetting forced("TGBLAS_KERNEL", "mma_sync");
  SmallGemm exact(CUDA_R_32F);
  CHECK(stderr_of([&] {
          exact.run(handle);
        }).starts_with("tgblas: forwarding to cuBLAS: TGBLAS_KERNEL = mma_sync"));
  CHECK(stderr_of([&] { exact.run(handle); }).empty());
  CHECK(stub_of(handle).gemms == 2);
}

// Malloc hands the address of one version's handle to the other's, and there are more handles than
// the table of makers has chains.
TEST_CASE("makers stay apart while threads create and destroy many handles") {
  const std::array plugins{&process().with_12, &process().with_13};
  std::atomic<int> mistaken = 0;
  const auto churn = [&] {
    for (int round = 0; round < 4; ++round) {
      std::list<ScopedHandle> handles;
      auto* const create = plugins[round % 2]->find<decltype(cublasCreate)>("plugin_create");
      for (int count = 0; count < 300; ++count) handles.emplace_back(create);
      for (const ScopedHandle& handle : handles) mistaken += major_of(handle) == 12 + round % 2 ? 0 : 1;
    }
  };
  std::array threads{std::thread(churn), std::thread(churn), std::thread(churn)};
  for (std::thread& thread : threads) thread.join();
  CHECK(mistaken == 0);
}

// A launch is left out, because the simulator allocates.
TEST_CASE("the shim allocates only to refuse a call") {
  const ScopedHandle handle = process().with_13.create();
  SmallGemm forwarded = unserved_gemm();
  SmallGemm empty;
  empty.m = 0;
  const cublasOperation_t op = CUBLAS_OP_N;
  const int one = 1;
  const int none = 0;
  const auto calls = [&] {
    cublasSgemmGroupedBatched(handle, &op, &op, &one, &one, &one, nullptr, nullptr, &one, nullptr, &one,
                              nullptr, nullptr, &one, 1, &none);
    cublasSetStream(handle, nullptr);
    cublasSetWorkspace(handle, empty.a.data(), 512);
    forwarded.run(handle);
    empty.run(handle);
  };
  calls();  // the first reads the settings
  CHECK(count_allocations(calls) == 0);
  empty.m = -1;
  CHECK(count_allocations(calls) > 0);
}

}  // namespace
}  // namespace tgblas::test
