// tgblas beside two versions of cuBLASLt, both loaded late and privately. The stand-ins abort when they are
// given an object of ours, or each other's.
#include <dlfcn.h>

#include <algorithm>

#include "count_allocations.hpp"
#include "lt_support.hpp"
#include "programs/stub_cublas.hpp"
#include "tgblas/tgblas.h"

namespace tgblas::test {
namespace {

constexpr auto ok = CUBLAS_STATUS_SUCCESS;

void* load(const char* path) {
  void* const module = dlopen(path, RTLD_NOW | RTLD_LOCAL);
  REQUIRE(module != nullptr);
  return module;
}

// This program has no cuBLAS of its own, so it gets the first that was loaded: cuBLASLt 13, at first alone.
struct Process {
  Dice dice;
  LtHandle own_handle = make_lt_handle();
  LtMatmul own_matmul{dice, {}};
  void* lt_13 = load(STUB_LT_13);
  LtHandle without_libcublas = make_lt_handle();
  void* plugin_12 = load(PLUGIN_12);
  void* plugin_13 = load(PLUGIN_13);
};

Process& process() {
  static Process instance;
  return instance;
}

template <class Function, class... Arguments>
cublasStatus_t call_from(void* plugin, Function* routine, Arguments... arguments) {
  auto* const call =
      reinterpret_cast<cublasStatus_t (*)(Function*, const std::intptr_t*)>(dlsym(plugin, "plugin_call"));
  return call(routine, as_words(arguments...).data());
}

const StubHandle& stub_of(const void* handle) { return *static_cast<const StubHandle*>(handle); }

// A matmul on a handle and descriptors of cuBLASLt 13.
struct Preloaded {
  Dice& dice = process().dice;
  LtHandle handle = make_lt_handle();
  LtMatmul matmul{dice, {}};
  const StubHandle& stub = stub_of(handle.get());
  std::uint64_t served = tgblas_calls_served();
  std::uint64_t forwarded = tgblas_calls_forwarded();

  void check_counts(int newly_served, int newly_forwarded) const {
    CHECK(tgblas_calls_served() == served + newly_served);
    CHECK(tgblas_calls_forwarded() == forwarded + newly_forwarded);
    CHECK(stub.gemms == newly_forwarded);
  }
};

TEST_CASE_METHOD(Preloaded, "real descriptors are read back, even when set out of our sight") {
  CHECK(stub_of(process().without_libcublas.get()).major == 13);
  CHECK(cublasLtGetVersion() == 130000);
  auto* const set_directly = reinterpret_cast<decltype(cublasLtMatmulDescSetAttribute)*>(
      dlsym(process().lt_13, "cublasLtMatmulDescSetAttribute"));
  const auto relu = CUBLASLT_EPILOGUE_RELU;
  REQUIRE(set_directly(&matmul.desc, CUBLASLT_MATMUL_DESC_EPILOGUE, &relu, sizeof relu) == ok);
  REQUIRE(matmul.ask(handle.get()) == ok);
  REQUIRE(matmul.run(handle.get(), &matmul.found.algo) == ok);
  matmul.d.check([&](int entry, int row, int column) {
    return std::max(0.0, matmul.plain_result(entry, row, column).real());
  });
  CHECK(stub.heuristics == 0);
  check_counts(1, 0);

  int id = 0;
  CHECK(cublasLtMatmulAlgoConfigGetAttribute(&matmul.found.algo, CUBLASLT_ALGO_CONFIG_ID, &id, sizeof id,
                                             nullptr) == ok);
  CHECK(id > 1000);

  std::array<cublasLtMatmulHeuristicResult_t, 9> many{};
  REQUIRE(cublasLtMatmulAlgoGetHeuristic(handle.get(), &matmul.desc, &matmul.a.layout, &matmul.b.layout,
                                         &matmul.c.layout, &matmul.d.layout, &matmul.preference, 9,
                                         many.data(), &matmul.count) == ok);
  CHECK((matmul.count == 8 && many[7].state == ok && many[8].state != ok));
  CHECK(matmul.run(handle.get(), &many[7].algo) == ok);
  check_counts(2, 0);
}

TEST_CASE("what tgblas does not serve, or does not know, is forwarded whole and in silence") {
  for (const auto spoil : std::initializer_list<void (*)(LtMatmul&)>{
           [](LtMatmul& call) { set(call.a.layout, CUBLASLT_MATRIX_LAYOUT_TYPE, CUDA_R_8F_E4M3); },
           [](LtMatmul& call) { set(call.desc, CUBLASLT_MATMUL_DESC_A_SCALE_POINTER, &call); },
           [](LtMatmul& call) { set(call.d.layout, CUBLASLT_MATRIX_LAYOUT_PLANE_OFFSET, 8L); },
           [](LtMatmul& call) { set(call.desc, 16, 0); },
           [](LtMatmul& call) { set(call.desc, CUBLASLT_MATMUL_DESC_EPILOGUE, 1024); },
       }) {
    Preloaded program;
    LtMatmul& call = program.matmul;
    spoil(call);
    call.workspace.resize(5);
    CHECK(stderr_of([&] {
            CHECK(call.ask(program.handle.get()) == ok);
            CHECK(call.run(program.handle.get(), &call.found.algo) == ok);
          }).empty());
    CHECK(program.stub.heuristics == 1);
    CHECK(program.stub.arguments == as_words(&call.desc, call.alpha.data(), call.a.data(), &call.a.layout,
                                             call.b.data(), &call.b.layout, call.beta.data(), call.c.data(),
                                             &call.c.layout, call.d.data(), &call.d.layout, 256, 7,
                                             call.workspace.data(), 5, 0));
    program.check_counts(0, 1);
  }
}

TEST_CASE_METHOD(Preloaded, "when a call with our algo is forwarded after all, cuBLAS picks its own") {
  set(matmul.preference, CUBLASLT_MATMUL_PREF_REDUCTION_SCHEME_MASK, CUBLASLT_REDUCTION_SCHEME_COMPUTE_TYPE);
  REQUIRE(matmul.ask(handle.get()) == ok);
  const ScopedSetting off("TGBLAS_MODE", "off");
  CHECK(matmul.run(handle.get(), &matmul.found.algo) == ok);
  const auto address = reinterpret_cast<std::intptr_t>(matmul.a.data());
  CHECK(stub.arguments[11] == std::min<std::intptr_t>(address & -address, 256));
  CHECK(stub.arguments[12] == CUBLASLT_REDUCTION_SCHEME_COMPUTE_TYPE);
  CHECK(cublasLtMatmulAlgoCheck(handle.get(), &matmul.desc, &matmul.a.layout, &matmul.b.layout,
                                &matmul.c.layout, &matmul.d.layout, &matmul.found.algo, &matmul.found) == ok);
  check_counts(0, 1);
}

TEST_CASE_METHOD(Preloaded,
                 "cuBLAS's algo is served, until one may stand for a preference that we cannot meet") {
  {
    const ScopedSetting off("TGBLAS_MODE", "off");
    REQUIRE(matmul.ask(handle.get()) == ok);
  }
  CHECK(matmul.run(handle.get(), &matmul.found.algo) == ok);
  check_counts(1, 0);
  set(matmul.preference, CUBLASLT_MATMUL_PREF_IMPL_MASK, CUBLASLT_NUMERICAL_IMPL_FLAGS_TENSOR_OP_MASK);
  REQUIRE(matmul.ask(handle.get()) == ok);
  CHECK(matmul.run(handle.get(), &matmul.found.algo) == ok);
  check_counts(1, 1);
}

TEST_CASE_METHOD(Preloaded, "each object goes only to its maker, whoever passes it") {
  void* const plugin = process().plugin_12;
  cublasHandle_t blas_12 = nullptr;
  cublasLtMatmulDesc_t desc_12 = nullptr;
  REQUIRE(call_from(plugin, cublasCreate, &blas_12) == ok);
  REQUIRE(call_from(plugin, cublasLtMatmulDescCreate, &desc_12, CUBLAS_COMPUTE_32F, CUDA_R_32F) == ok);
  cublasLtMatrixLayoutOpaque_t layout_12{};
  REQUIRE(call_from(plugin, cublasLtMatrixLayoutInit_internal, &layout_12, sizeof layout_12, CUDA_R_32F, 1, 1,
                    1) == ok);
  const auto square = [&](void* on, cublasLtMatrixLayout_t layout, float& number) {
    const float zero = 0;
    return cublasLtMatmul(static_cast<cublasLtHandle_t>(on), desc_12, &number, &number, layout,
                          matmul.alpha.data(), layout, &zero, nullptr, layout, &number, layout, nullptr,
                          nullptr, 0, nullptr);
  };
  float number = 3;
  CHECK(square(blas_12, &layout_12, number) == ok);
  CHECK(number == 18);

  // In cuBLAS 12 this is another attribute than in 13.
  set(*desc_12, 38, 1);
  CHECK(square(blas_12, &layout_12, number) == ok);
  CHECK((stub_of(blas_12).major == 12 && stub_of(blas_12).gemms == 1));
  stderr_of([&] { CHECK(square(handle.get(), &matmul.a.layout, number) == CUBLAS_STATUS_NOT_SUPPORTED); });
  CHECK(cublasLtMatmulDescDestroy(desc_12) == ok);
  CHECK(cublasDestroy(blas_12) == ok);
}

TEST_CASE_METHOD(Preloaded, "objects from before cuBLASLt arrived stay ours, and mix with real ones") {
  LtMatmul own = process().own_matmul;
  CHECK(own.run(handle.get()) == ok);
  own.check_plain_result();
  CHECK(matmul.run(process().own_handle.get()) == ok);
  matmul.check_plain_result();

  const ScopedSetting off("TGBLAS_MODE", "off");
  stderr_of([&] {
    CHECK(own.run(handle.get()) == CUBLAS_STATUS_NOT_SUPPORTED);
    CHECK(matmul.run(process().own_handle.get()) == CUBLAS_STATUS_NOT_SUPPORTED);
  });
  check_counts(2, 0);
}

TEST_CASE_METHOD(Preloaded, "a matmul that libcublas makes passes straight through") {
  using Square = cublasStatus_t(cublasLtHandle_t, float*);
  float number = 3;
  CHECK(reinterpret_cast<Square*>(dlsym(process().plugin_13, "stub_cublas_square"))(handle.get(), &number) ==
        ok);
  CHECK((number == 3 && stub.gemms == 1));
  CHECK(tgblas_calls_served() + tgblas_calls_forwarded() == served + forwarded);
}

TEST_CASE_METHOD(Preloaded,
                 "a plain copy, or a transform that tgblas cannot do, is passed on, and none is counted") {
  cublasLtMatrixTransformDescOpaque_t desc{};
  REQUIRE(cublasLtMatrixTransformDescInit(&desc, CUDA_R_32F) == ok);
  const auto transform = [&] {
    return cublasLtMatrixTransform(handle.get(), &desc, matmul.alpha.data(), matmul.c.data(),
                                   &matmul.c.layout, nullptr, nullptr, nullptr, matmul.d.data(),
                                   &matmul.d.layout, nullptr);
  };
  CHECK(transform() == ok);
  matmul.d.check([&](int entry, int row, int column) { return 2.0 * matmul.c.get(entry, row, column); });
  CHECK(stub.arguments == StubArguments{});

  matmul.alpha.set(0, 1);
  {
    const ScopedSetting always("TGBLAS_MODE", "always");
    CHECK(transform() == ok);
    CHECK(stub.arguments == StubArguments{});
  }
  CHECK(transform() == ok);
  CHECK(stub.arguments[0] == reinterpret_cast<std::intptr_t>(&desc));

  matmul.alpha.set(0, 2);
  const_cast<StubHandle&>(stub).arguments = {};
  set(matmul.c.layout, CUBLASLT_MATRIX_LAYOUT_PLANE_OFFSET, 8L);
  CHECK(transform() == ok);
  CHECK(stub.arguments == as_words(&desc, matmul.alpha.data(), matmul.c.data(), &matmul.c.layout, 0, 0, 0,
                                   matmul.d.data(), &matmul.d.layout));
  check_counts(0, 0);
}

TEST_CASE_METHOD(Preloaded, "forwarding a matmul allocates nothing") {
  set(matmul.desc, CUBLASLT_MATMUL_DESC_A_SCALE_POINTER, this);
  const auto call = [&] {
    matmul.ask(handle.get());
    matmul.run(handle.get(), &matmul.found.algo);
  };
  call();
  CHECK(count_allocations(call) == 0);
  check_counts(0, 2);
}

}  // namespace
}  // namespace tgblas::test
