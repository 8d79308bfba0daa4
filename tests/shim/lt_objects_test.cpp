// cuBLASLt with no cuBLAS in the process: our own descriptors and algo, and what is refused.
#include <algorithm>
#include <array>

#include "lt_support.hpp"
#include "tgblas/tgblas.h"

namespace tgblas::test {
namespace {

constexpr auto ok = CUBLAS_STATUS_SUCCESS;
constexpr auto invalid = CUBLAS_STATUS_INVALID_VALUE;
constexpr auto unsupported = CUBLAS_STATUS_NOT_SUPPORTED;

// The call gives the status and one line that holds the words.
void check_refusal(cublasStatus_t status, const std::string& words,
                   const std::function<cublasStatus_t()>& call) {
  const std::string message = stderr_of([&] { CHECK(call() == status); });
  INFO(message);
  CHECK(message.find(words) != std::string::npos);
  CHECK(std::ranges::count(message, '\n') == 1);
}

TEST_CASE("a descriptor has cuBLAS's attributes, with their sizes and defaults", "[lt]") {
  cublasLtMatmulDesc_t desc = nullptr;
  REQUIRE(cublasLtMatmulDescCreate(&desc, CUBLAS_COMPUTE_64F, CUDA_R_64F) == ok);
  const auto get = [&](int id, void* value, std::size_t bytes, std::size_t* written = nullptr) {
    return cublasLtMatmulDescGetAttribute(desc, static_cast<cublasLtMatmulDescAttributes_t>(id), value, bytes,
                                          written);
  };
  // As cuBLAS 13.1 answers, by number. A dash is no attribute.
  const std::string sizes =
      "444444448-888884-888884881"
      "4----44444848";
  std::string found;
  stderr_of([&] {
    for (int id = 0; id < static_cast<int>(sizes.size()); ++id) {
      std::size_t bytes = 0;
      found += get(id, nullptr, 0, &bytes) == ok ? std::to_string(bytes) : "-";
    }
  });
  CHECK(found == sizes);
  for (const auto [id, initial] : {std::array{0, 70}, {1, 1}, {2, 0}, {6, 2}, {7, 1}, {22, -1}, {26, -1}}) {
    int value = 0;
    CHECK(get(id, &value, sizeof value) == ok);
    CHECK(value == initial);
  }

  // Each keeps a value of its own, also in a copy that outlives the original.
  for (int id = 0; id < static_cast<int>(sizes.size()); ++id) {
    const std::int64_t value = id + 50;
    if (sizes[id] != '-')
      CHECK(cublasLtMatmulDescSetAttribute(desc, static_cast<cublasLtMatmulDescAttributes_t>(id), &value,
                                           sizes[id] - '0') == ok);
  }
  cublasLtMatmulDescOpaque_t copy = *desc;
  CHECK(cublasLtMatmulDescDestroy(desc) == ok);
  desc = &copy;
  for (int id = 0; id < static_cast<int>(sizes.size()); ++id) {
    std::int64_t value = 0;
    if (sizes[id] != '-') CHECK((get(id, &value, sizes[id] - '0') == ok && value == id + 50));
  }

  std::int64_t value = 0;
  check_refusal(invalid, "sizeInBytes = 8, but it must be the attribute's size, 4",
                [&] { return get(0, &value, 8); });
  check_refusal(invalid, "buf = null", [&] { return get(0, nullptr, 4); });
  check_refusal(invalid, "attr = 16", [&] {
    return cublasLtMatmulDescSetAttribute(desc, static_cast<cublasLtMatmulDescAttributes_t>(16), &value, 4);
  });
  check_refusal(CUBLAS_STATUS_ALLOC_FAILED, "size = 8",
                [&] { return cublasLtMatmulDescInit_internal(desc, 8, CUBLAS_COMPUTE_32F, CUDA_R_32F); });
  CHECK(cublasLtMatmulDescDestroy(nullptr) == ok);
}

TEST_CASE("a matmul that breaks a rule, or that needs cuBLASLt, is refused with the cause", "[lt]") {
  struct Case {
    cublasStatus_t status;
    const char* words;
    void (*spoil)(LtMatmul&);
  };
  const LtHandle handle = make_lt_handle();
  Dice dice;
  for (const auto& [status, words, spoil] : std::initializer_list<Case>{
           {invalid, "Adesc's LD = 18, but it must be at least 19",
            [](LtMatmul& call) { set(call.a.layout, CUBLASLT_MATRIX_LAYOUT_LD, 18L); }},
           {invalid, "Bdesc's ROWS = 6",
            [](LtMatmul& call) { set(call.b.layout, CUBLASLT_MATRIX_LAYOUT_ROWS, 6L); }},
           {invalid, "Cdesc's BATCH_COUNT = 2",
            [](LtMatmul& call) { set(call.c.layout, CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT, 2); }},
           {invalid, "Ddesc's ORDER = 5",
            [](LtMatmul& call) { set(call.d.layout, CUBLASLT_MATRIX_LAYOUT_ORDER, 5); }},
           {invalid, "Bdesc must come from", [](LtMatmul& call) { call.b.layout = {}; }},
           {invalid, "TRANSB = 7", [](LtMatmul& call) { set(call.desc, CUBLASLT_MATMUL_DESC_TRANSB, 7); }},
           {invalid, "EPILOGUE = 3",
            [](LtMatmul& call) { set(call.desc, CUBLASLT_MATMUL_DESC_EPILOGUE, 3); }},
           {invalid, "POINTER_MODE = 9",
            [](LtMatmul& call) { set(call.desc, CUBLASLT_MATMUL_DESC_POINTER_MODE, 9); }},
           {invalid, "BIAS_POINTER must be null",
            [](LtMatmul& call) { set(call.desc, CUBLASLT_MATMUL_DESC_BIAS_POINTER, &call); }},
           {unsupported, "FP8",
            [](LtMatmul& call) { set(call.a.layout, CUBLASLT_MATRIX_LAYOUT_TYPE, CUDA_R_8F_E4M3); }},
           {unsupported, "the types",
            [](LtMatmul& call) { set(call.desc, CUBLASLT_MATMUL_DESC_SCALE_TYPE, CUDA_R_64F); }},
           {unsupported, "AMAX_D_POINTER",
            [](LtMatmul& call) { set(call.desc, CUBLASLT_MATMUL_DESC_AMAX_D_POINTER, &call); }},
           {unsupported, "FILL_MODE",
            [](LtMatmul& call) { set(call.desc, CUBLASLT_MATMUL_DESC_FILL_MODE, CUBLAS_FILL_MODE_LOWER); }},
           {unsupported, "PLANE_OFFSET",
            [](LtMatmul& call) { set(call.b.layout, CUBLASLT_MATRIX_LAYOUT_PLANE_OFFSET, 64L); }},
           {unsupported, "interleaved",
            [](LtMatmul& call) { set(call.b.layout, CUBLASLT_MATRIX_LAYOUT_ORDER, CUBLASLT_ORDER_COL32); }},
       }) {
    LtMatmul matmul(dice, {});
    const LtMatrix before = matmul.d;
    const std::uint64_t calls = tgblas_calls_served() + tgblas_calls_forwarded();
    spoil(matmul);
    check_refusal(status, words, [&] { return matmul.ask(handle.get()); });
    CHECK(matmul.count == 0);
    check_refusal(status, words, [&] { return matmul.run(handle.get()); });
    matmul.d.check([&](int entry, int row, int column) { return before.get(entry, row, column); });
    CHECK(tgblas_calls_served() + tgblas_calls_forwarded() == calls);
  }

  LtMatmul empty(dice, {.n = 0});
  set(empty.desc, CUBLASLT_MATMUL_DESC_EPILOGUE, CUBLASLT_EPILOGUE_BGRADA);
  check_refusal(invalid, "D must not be empty", [&] { return empty.ask(handle.get()); });

  LtMatmul matmul(dice, {.d_order = CUBLASLT_ORDER_ROW});
  check_refusal(CUBLAS_STATUS_NOT_INITIALIZED, "lightHandle", [&] { return matmul.run(nullptr); });
  set(matmul.desc, CUBLASLT_MATMUL_DESC_EPILOGUE, CUBLASLT_EPILOGUE_BIAS);
  check_refusal(invalid, "BIAS_POINTER", [&] { return matmul.run(handle.get()); });
  set(matmul.desc, CUBLASLT_MATMUL_DESC_BIAS_POINTER, matmul.a.data());
  check_refusal(unsupported, "row-major D", [&] { return matmul.run(handle.get()); });
}

TEST_CASE("a cuBLAS handle serves as an Lt handle, and an empty matmul succeeds", "[lt]") {
  const ScopedHandle blas;
  auto* const handle = reinterpret_cast<cublasLtHandle_t>(static_cast<cublasHandle_t>(blas));
  Dice dice;
  for (const LtCase& spec : {LtCase{}, {.m = 0}, {.n = 0}, {.k = 0}}) {
    const std::uint64_t before = tgblas_calls_served();
    LtMatmul matmul(dice, spec);
    REQUIRE(matmul.ask(handle) == ok);
    REQUIRE(matmul.run(handle, &matmul.found.algo) == ok);
    matmul.check_plain_result();
    CHECK(tgblas_calls_served() == before + 1);
  }
}

TEST_CASE("the heuristic asks for the workspace that its plan uses, and keeps to the preference", "[lt]") {
  const LtHandle handle = make_lt_handle();
  const ScopedSetting splits_only_into_scratch("TGBLAS_KERNEL", "simt");
  Dice dice;
  LtMatmul matmul(dice, {.m = 8, .n = 8, .k = 4096});
  const auto splits_k = [&] {
    REQUIRE(matmul.ask(handle.get()) == ok);
    CHECK((matmul.count == 1 && matmul.found.state == ok && matmul.found.wavesCount > 0));
    matmul.workspace.assign(1 << 18, std::byte{0xa5});
    REQUIRE(matmul.run(handle.get(), &matmul.found.algo) == ok);
    matmul.check_plain_result();
    return std::ranges::count(matmul.workspace, std::byte{0xa5}) < 1 << 18;
  };
  REQUIRE(matmul.ask(handle.get()) == ok);
  CHECK(matmul.found.workspaceSize == 0);
  set(matmul.preference, CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES, 1L << 17);
  CHECK(splits_k());
  CHECK((matmul.found.workspaceSize > 0 && matmul.found.workspaceSize <= 1 << 17));
  set(matmul.preference, CUBLASLT_MATMUL_PREF_REDUCTION_SCHEME_MASK, CUBLASLT_REDUCTION_SCHEME_NONE);
  CHECK_FALSE(splits_k());
  CHECK(matmul.found.workspaceSize == 0);

  set(matmul.preference, CUBLASLT_MATMUL_PREF_MAX_WAVES_COUNT, matmul.found.wavesCount / 2);
  check_refusal(unsupported, "MAX_WAVES_COUNT", [&] { return matmul.ask(handle.get()); });
  set(matmul.preference, CUBLASLT_MATMUL_PREF_IMPL_MASK, ~CUBLASLT_NUMERICAL_IMPL_FLAGS_INPUT_32F);
  check_refusal(unsupported, "IMPL_MASK", [&] { return matmul.ask(handle.get()); });
}

TEST_CASE("a program that searches for an algo itself finds one that runs", "[lt]") {
  const LtHandle handle = make_lt_handle();
  constexpr auto f32 = CUDA_R_32F;
  std::array<int, 4> ids{};
  int count = 0;
  REQUIRE(cublasLtMatmulAlgoGetIds(handle.get(), CUBLAS_COMPUTE_32F, f32, f32, f32, f32, f32, 4, ids.data(),
                                   &count) == ok);
  REQUIRE(count == 1);
  Dice dice;
  for (const int id : {ids[0], 10}) {
    cublasLtMatmulAlgo_t algo{};
    REQUIRE(cublasLtMatmulAlgoInit(handle.get(), CUBLAS_COMPUTE_32F, f32, f32, f32, f32, f32, id, &algo) ==
            ok);
    std::size_t bytes = 1;
    CHECK(cublasLtMatmulAlgoCapGetAttribute(&algo, CUBLASLT_ALGO_CAP_TILE_IDS, nullptr, 0, &bytes) == ok);
    CHECK(bytes == 0);
    int value = 256;
    const std::string warning = stderr_of([&] {
      CHECK(cublasLtMatmulAlgoConfigSetAttribute(&algo, CUBLASLT_ALGO_CONFIG_SPLITK_NUM, &value,
                                                 sizeof value) == ok);
    });
    CHECK((warning.find("no effect") != std::string::npos) == (id == ids[0]));
    CHECK(cublasLtMatmulAlgoConfigGetAttribute(&algo, CUBLASLT_ALGO_CONFIG_ID, &value, sizeof value,
                                               nullptr) == ok);
    CHECK(value == id);

    LtMatmul matmul(dice, {});
    const auto check_algo = [&] {
      return cublasLtMatmulAlgoCheck(handle.get(), &matmul.desc, &matmul.a.layout, &matmul.b.layout,
                                     &matmul.c.layout, &matmul.d.layout, &algo, &matmul.found);
    };
    CHECK(check_algo() == ok);
    REQUIRE(matmul.run(handle.get(), &algo) == ok);
    matmul.check_plain_result();
    set(matmul.desc, CUBLASLT_MATMUL_DESC_A_SCALE_POINTER, &value);
    check_refusal(unsupported, "A_SCALE_POINTER", check_algo);
  }
}

}  // namespace
}  // namespace tgblas::test
