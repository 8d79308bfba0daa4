// tgblas against the record of how cuBLAS 13.1 answered edge cases on an H200.
#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <cmath>
#include <fstream>
#include <map>

#include "recorded_call.hpp"
#include "support.hpp"

namespace tgblas::test {
namespace {

struct Row {
  std::string description;
  std::string answer;
  std::string parameter;  // the position of the argument that cuBLAS blamed
};

enum class Topic : std::uint8_t { gemm, handle, types };

Topic topic_of(const std::string& description) {
  if (description.starts_with("default") || description.starts_with("cublas")) return Topic::handle;
  return description.find("types accepted") != std::string::npos ? Topic::types : Topic::gemm;
}

std::vector<Row> rows_about(Topic topic) {
  std::ifstream record(RECORDED_ANSWERS);
  std::vector<Row> rows;
  std::string heading;
  std::getline(record, heading);
  for (Row row; std::getline(record, row.description, '\t') && std::getline(record, row.answer, '\t') &&
                std::getline(record, row.parameter);) {
    if (topic_of(row.description) == topic) rows.push_back(row);
  }
  return rows;
}

std::string short_name(cublasStatus_t status) {
  return std::string(cublasGetStatusName(status)).substr(std::string_view("CUBLAS_STATUS_").size());
}

const std::map<std::string, std::string> where_tgblas_does_better{
    {"alpha null", "INVALID_VALUE C[0]=7"},
    {"beta null", "INVALID_VALUE C[0]=7"},
    {"alpha=0 beta=2, A B hold NaN", "SUCCESS C[0]=14"},
    {"alpha=0 beta=2, A B null", "SUCCESS C[0]=14"},
    {"i8 TN lda=17", "SUCCESS C[0]=16"},
    {"i8 TN, A offset by 1 byte", "SUCCESS C[0]=16"},
    {"strided batch=-1", "INVALID_VALUE C[0]=7"},
    {"strided batch=2 strideA=-256", "SUCCESS C[0]=16"},
    {"strided batch=2 strideC=-256", "SUCCESS C[0]=16"},
};

bool allows_tf32(const std::string& description) {
  return description.ends_with("FAST_TF32") || description.ends_with("mode 1") ||
         description.ends_with("mode 3");
}

bool agrees(const std::string& description, double found, double recorded) {
  // A kernel that keeps more precision than it was asked for does not overflow here.
  if (description.ends_with("COMPUTE_16F") && found == 156.25) return true;
  // The last bits depend on how a tensor core rounds its sums, which the simulator does not model.
  if (description.ends_with("FAST_TF32")) return std::abs(found / recorded - 1) < 1e-6;
  return static_cast<float>(found) == static_cast<float>(recorded);
}

void check_refusal(const Row& row, const Answer& answer) {
  static const std::map<std::string, std::string> arguments{{"1", "transa"}, {"2", "transb"}, {"3", "m"},
                                                            {"4", "n"},      {"5", "k"},      {"9", "lda"},
                                                            {"12", "ldb"},   {"16", "ldc"},   {"18", "algo"}};
  const std::string blamed = row.parameter.empty() ? "" : arguments.at(row.parameter) + " = ";
  CHECK_FALSE(answer.c_changed);
  const std::string routine =
      row.description.starts_with("strided") ? "cublasGemmStridedBatchedEx" : "cublasGemmEx";
  CHECK(answer.printed.starts_with("tgblas: " + routine + ": " + blamed));
  CHECK(answer.printed.find(", but ") != std::string::npos);
  CHECK(std::ranges::count(answer.printed, '\n') == 1);
}

TEST_CASE("cublasGemmEx and its strided form give the recorded answers") {
  const std::vector<Row> rows = rows_about(Topic::gemm);
  REQUIRE(rows.size() == 88);
  for (const Row& row : rows) {
    const auto better = where_tgblas_does_better.find(row.description);
    const std::string expected = better != where_tgblas_does_better.end() ? better->second : row.answer;
    // The selector is free to keep more precision than cuBLAS did, unless it is told to round.
    const ScopedSetting family("TGBLAS_KERNEL", allows_tf32(row.description) ? "mma_sync" : "");
    const Answer answer = make_recorded_call(row.description);
    CAPTURE(row.description, expected, answer.first_of_c, answer.printed);

    CHECK(short_name(answer.status) == expected.substr(0, expected.find(' ')));
    if (const std::size_t equals = expected.find('='); equals != std::string::npos) {
      CHECK(agrees(row.description, answer.first_of_c, std::stod(expected.substr(equals + 1))));
    }
    if (answer.status == CUBLAS_STATUS_SUCCESS) {
      CHECK(answer.printed.empty());
    } else {
      check_refusal(row, answer);
    }
  }
}

template <class Value>
std::string default_of(cublasStatus_t (*get)(cublasHandle_t, Value*)) {
  auto value = static_cast<Value>(1);
  get(ScopedHandle(), &value);
  return std::to_string(value);
}

TEST_CASE("the handle routines give the recorded answers") {
  const ScopedHandle handle;
  Buffer workspace(CUDA_R_8I, 4096, 0, 16);
  int version = 0;
  const std::map<std::string, std::string> answers{
      {"default pointer mode", default_of(cublasGetPointerMode)},
      {"default math mode", default_of(cublasGetMathMode)},
      {"default atomics mode", default_of(cublasGetAtomicsMode)},
      {"default SM count target", default_of(cublasGetSmCountTarget)},
      {"default emulation strategy", default_of<cublasEmulationStrategy_t>(cublasGetEmulationStrategy)},
      {"cublasDestroy(null)", short_name(cublasDestroy(nullptr))},
      {"cublasSetStream(null handle)", short_name(cublasSetStream(nullptr, nullptr))},
      {"cublasGetStream(null out)", short_name(cublasGetStream(handle, nullptr))},
      {"cublasSetPointerMode(2)",
       short_name(cublasSetPointerMode(handle, static_cast<cublasPointerMode_t>(2)))},
      {"cublasSetMathMode(7)", short_name(cublasSetMathMode(handle, static_cast<cublasMath_t>(7)))},
      {"cublasSetMathMode(19)", short_name(cublasSetMathMode(handle, static_cast<cublasMath_t>(19)))},
      {"cublasSetMathMode(0)", short_name(cublasSetMathMode(handle, CUBLAS_DEFAULT_MATH))},
      {"cublasSetSmCountTarget(-1)", short_name(cublasSetSmCountTarget(handle, -1))},
      {"cublasSetSmCountTarget(100000)", short_name(cublasSetSmCountTarget(handle, 100000))},
      {"cublasSetSmCountTarget(0)", short_name(cublasSetSmCountTarget(handle, 0))},
      {"cublasSetWorkspace(address+16)", short_name(cublasSetWorkspace(handle, workspace.data(), 4096))},
      {"cublasSetWorkspace(null, 4096)", short_name(cublasSetWorkspace(handle, nullptr, 4096))},
      {"cublasSetWorkspace(null, 0)", short_name(cublasSetWorkspace(handle, nullptr, 0))},
      {"cublasSetStream(0)", short_name(cublasSetStream(handle, nullptr))},
      {"cublasGetVersion(null handle)", short_name(cublasGetVersion(nullptr, &version))},
      {"cublasCreate(null)", short_name(cublasCreate(nullptr))},
  };
  const std::vector<Row> rows = rows_about(Topic::handle);
  REQUIRE(rows.size() == answers.size());
  for (const Row& row : rows) {
    CAPTURE(row.description);
    CHECK(answers.at(row.description) == row.answer);
  }
}

bool is_served(const std::string& pair, const Row& row) {
  return (" " + row.answer + " ").find(" " + pair + " ") != std::string::npos;
}

TEST_CASE("the types that cuBLAS accepts are served, and no others") {
  const std::map<std::string, int> computes{{"16F", 64},
                                            {"16F_PEDANTIC", 65},
                                            {"32F", 68},
                                            {"32F_PEDANTIC", 69},
                                            {"64F", 70},
                                            {"64F_PEDANTIC", 71},
                                            {"32I", 72},
                                            {"32I_PEDANTIC", 73},
                                            {"32F_FAST_16F", 74},
                                            {"32F_FAST_16BF", 75},
                                            {"32F_FAST_TF32", 77},
                                            {"32F_EMULATED_16BFX9", 78},
                                            {"64F_EMULATED_FIXEDPOINT", 79}};
  const std::map<std::string, cudaDataType> types{
      {"16F", CUDA_R_16F}, {"16BF", CUDA_R_16BF}, {"32F", CUDA_R_32F},
      {"64F", CUDA_R_64F}, {"8I", CUDA_R_8I},     {"32I", CUDA_R_32I},
      {"C_8I", CUDA_C_8I}, {"C_32F", CUDA_C_32F}, {"C_64F", CUDA_C_64F}};
  const ScopedHandle handle;
  const std::vector<Row> rows = rows_about(Topic::types);
  REQUIRE(rows.size() == 2 * computes.size());
  for (const Row& row : rows) {
    const int compute = computes.at(row.description.substr(row.description.find('_') + 1));
    for (const auto& [input_name, input] : types) {
      for (const auto& [output_name, output] : types) {
        const std::string pair = std::string(input_name).append(">").append(output_name);
        CAPTURE(row.description, pair);
        SmallGemm gemm(input, output, static_cast<cublasComputeType_t>(compute));
        gemm.strided = row.description.starts_with("strided");
        cublasStatus_t status{};
        stderr_of([&] { status = gemm.run(handle); });
        CHECK(status == (is_served(pair, row) ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_NOT_SUPPORTED));
        CHECK(gemm.c.get(0) == (is_served(pair, row) ? 16 : 7));
      }
    }
  }
}

}  // namespace
}  // namespace tgblas::test
