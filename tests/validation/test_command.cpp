// The executable, as a user's shell runs it.
#include <sys/wait.h>

#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <cstdio>

#include "bench/case_file.hpp"
#include "support/arguments.hpp"
#include "support/text.hpp"
#include "validate/cases.hpp"

namespace tgblas::validation {
namespace {

using Catch::Matchers::ContainsSubstring;
using Catch::Matchers::EndsWith;

struct Run {
  int status = 0;
  std::string output;
};

Run shell(const std::string& command) {
  std::FILE* pipe = popen((command + " 2>&1").c_str(), "r");
  REQUIRE(pipe != nullptr);
  Run run;
  for (int c = std::fgetc(pipe); c != EOF; c = std::fgetc(pipe)) run.output += static_cast<char>(c);
  const int status = pclose(pipe);
  REQUIRE(WIFEXITED(status));
  run.status = WEXITSTATUS(status);
  return run;
}

// With any GPU hidden, so that the tests do the same on every machine.
Run tgblas(const std::string& arguments, const std::string& fault = "") {
  return shell(
      concat("CUDA_VISIBLE_DEVICES= STUB_FAULT=", fault, ' ', shell_quoted(TGBLAS_COMMAND), ' ', arguments));
}

Run validate_stub(const std::string& arguments, const std::string& fault = "") {
  return tgblas(concat("validate --library ", shell_quoted(STUB_TGBLAS), ' ', arguments), fault);
}

}  // namespace

TEST_CASE("without a GPU, validate says so at the start and in its last line", "[command]") {
  const Run run = validate_stub("--case 'ops/*'");
  CHECK(run.status == 0);
  CHECK(run.output.starts_with("No GPU found"));
  CHECK_THAT(run.output, EndsWith("PASS: 144 passed, 0 failed; simulator only, cuBLAS was not compared\n"));
}

TEST_CASE("the standard cases find each planted fault", "[command]") {
  const auto [fault, kind] = GENERATE(table<std::string, std::string>({
      {"wrong_element", "ops"},
      {"skips_element", "ops"},
      {"forwards", "ops"},
      {"writes_between_columns", "paddings"},
      {"reads_past_k", "paddings"},
      {"always_reads_c", "scalars"},
      {"always_reads_inputs", "scalars"},
      {"unsteady", "same-bits"},
      {"truncates_tf32", "tf32-rounding"},
      {"never_conjugates", "ops"},
      {"real_beta", "scalars"},
      {"skips_entry", "batches"},
      {"one_a_for_all", "strides"},
      {"32_groups", "groups"},
      {"overruns_workspace", "workspaces"},
      {"writes_between_columns", "misaligned"},
      {"looks_past_c", "misaligned"},
      {"reads_past_k", "skinny"},
      {"always_reads_c", "narrow"},
      {"one_a_for_all", "tiny"},
      {"needs_algo", "lt"},
      {"finds_no_algo", "lt"},
      {"scales_d", "lt"},
      {"writes_c", "lt"},
      {"one_alpha", "epilogues/*bias"},
      {"gelu_by_erf", "epilogues/gelu*"},
      {"gelu_by_erf", "epilogues/dgelu*"},
      {"saves_gelu", "epilogues/gelu_aux"},
      {"mirrors_bits", "epilogues/relu_aux"},
      {"masks_zero", "epilogues/relu_aux*"},
      {"mirrors_bits", "epilogues/drelu"},
      {"result_gradient_skips_one", "epilogues/drelu_bgrad"},
      {"result_gradient_skips_one", "epilogues/dgelu_bgrad"},
      {"gradient_skips_one", "epilogues/bgrada"},
      {"gradient_skips_one", "epilogues/bgradb"},
      {"writes_past_gradient", "epilogues/bgrada"},
      {"bias_in_pairs", "misaligned-bias"},
      {"wraps_int8", "lt-int8"},
      {"rounds_ties_away", "lt-int8"},
      {"plain_tiles", "lt-int8"},
      {"plain_tiles", "lt-transform"},
      {"drops_low_bits", "emulation/normal"},
      {"flushes_subnormals", "emulation/subnormal-a"},
      {"splits_infinity", "emulation/specials"},
      {"varies_with_n", "invariance/f32/TN/16x*"},
  }));
  CAPTURE(fault);
  const std::string only_kind = concat("--case '", kind, kind.ends_with('*') ? "'" : "/*'");
  static std::set<std::string> sound_kinds;
  if (sound_kinds.insert(kind).second) CHECK(validate_stub(only_kind).status == 0);
  const Run run = validate_stub(only_kind, fault);
  CHECK(run.status == 1);
  CHECK_THAT(run.output, ContainsSubstring("\nFAIL: "));
}

TEST_CASE("a failure prints the command that repeats it, and the run goes on", "[command]") {
  const Run run = validate_stub("--simulator --case 'ops/bf16/*'", "skips_element");
  CHECK_THAT(run.output, ContainsSubstring("FAIL: 0 passed, 9 failed"));
  const std::size_t start = run.output.find("\n  ", run.output.find("FAILED")) + 3;
  const std::string command = run.output.substr(start, run.output.find('\n', start) - start);
  CHECK_THAT(shell("STUB_FAULT=skips_element " + command).output,
             ContainsSubstring("FAIL: 0 passed, 1 failed"));
  CHECK_THAT(shell("STUB_FAULT= " + command).output, ContainsSubstring("PASS: 1 passed"));
}

TEST_CASE("a failure in a soak prints the command that repeats that one call", "[command]") {
  const Run run = validate_stub("--soak 300 --seed 7 --case '*/cublasGemmStridedBatchedEx'", "skips_entry");
  const std::size_t start = run.output.find("\n  ", run.output.find("FAILED")) + 3;
  const std::string command = run.output.substr(start, run.output.find('\n', start) - start);
  CHECK_THAT(shell("STUB_FAULT=skips_entry " + command).output,
             ContainsSubstring("FAIL: 0 passed, 1 failed"));
  CHECK_THAT(shell("STUB_FAULT= " + command).output, ContainsSubstring("PASS: 1 passed"));
}

TEST_CASE("validate replays a trace, and a failure prints the call that repeats it", "[command]") {
  const std::string trace = shell_quoted(CASE_FILES "/trace_from_spreadsheet.csv");
  CHECK_THAT(validate_stub(trace).output, ContainsSubstring("PASS: 6 passed, 0 failed"));
  const Run run = validate_stub(trace, "saves_gelu");
  CHECK(run.status == 1);
  CHECK_THAT(run.output, ContainsSubstring("FAILED: in the aux output, wrong values"));
  const std::size_t start = run.output.find("\n  ", run.output.find("FAILED")) + 3;
  const std::string command = run.output.substr(start, run.output.find('\n', start) - start);
  CHECK_THAT(shell("STUB_FAULT=saves_gelu " + command).output, ContainsSubstring("FAIL: 0 passed, 1 failed"));
}

TEST_CASE("a replayed case that is too large is skipped with a note", "[command]") {
  const Run run = validate_stub(shell_quoted(CASE_FILES "/shapes.csv") + " --case '*/up-projection/*'");
  CHECK_THAT(run.output, ContainsSubstring("too slow for it: mine/up-projection/bf16/TN/28672x256x4096"));
  CHECK_THAT(run.output, ContainsSubstring("every case was skipped"));
  CHECK(run.status == 2);
}

TEST_CASE("the standard cases and a soak each call all 96 functions, and cublasLtMatmul", "[command]") {
  for (const std::vector<Case>& cases : {standard_cases({}, Size::small), soak_cases(1, 5000, Size::full)}) {
    std::set<std::string> symbols;
    for (const Case& gemm : cases) {
      if (gemm.edge.empty()) symbols.insert(symbol_of(gemm.entry_point, gemm.types).value());
    }
    symbols.erase("cublasLtMatrixTransform");
    CHECK(symbols.erase("cublasLtMatmul") == 1);
    CHECK(symbols.size() == 96);
  }
}

TEST_CASE("every row that runs here is forced, and must be the one that ran", "[command]") {
  CHECK_THAT(validate_stub("--all-kernels").output,
             ContainsSubstring("2 of the table's 3 rows ran\nPASS: 17 passed"));
  CHECK_THAT(validate_stub("--all-kernels --quick --no-cublas").output, ContainsSubstring("PASS: 4 passed"));
  CHECK_THAT(validate_stub("--kernel stub_i8").output,
             ContainsSubstring("1 of the table's 3 rows ran\nPASS"));
  CHECK_THAT(validate_stub("--kernel '*_tn'", "ignores_forcing").output,
             ContainsSubstring("1 of the table's 3 rows ran, and 1 failed: stub_f16_tn\nFAIL"));
}

TEST_CASE("what cannot run ends with status 2 and the cause", "[command]") {
  const auto [arguments, message] = GENERATE(table<std::string, std::string>({
      {"", "Usage: tgblas COMMAND"},
      {"verify", "unknown command 'verify'"},
      {"validate --fast", "unknown option --fast"},
      {"validate --case", "--case needs a value"},
      {"validate --quick=no", "--quick takes no value"},
      {"validate --case a --case=b", "--case is given twice"},
      {"validate --seed 2", "--seed needs --soak"},
      {"validate --soak 1e5 --library " + shell_quoted(STUB_TGBLAS), "--soak is '1e5'"},
      {"validate --require-gpu", "no GPU found"},
      {"validate --require-gpu --simulator", "exclude each other"},
      {"validate --library missing.so", "missing.so: cannot open"},
      {"validate --case nothing --library " + shell_quoted(STUB_TGBLAS), "no case matches 'nothing'"},
      {"validate --kernel future --library " + shell_quoted(STUB_TGBLAS),
       "no kernel that runs here matches 'future'"},
      {"validate missing.csv", "missing.csv: No such file"},
      {"validate a.csv --soak 5", "a case file or --call excludes"},
      {"validate --call types=f16,ops=NN,m=1,n=1", "in --call, k is empty"},
      {"validate --call types=f16,opps=NN", "--call has 'opps=NN'"},
      {"bench a.csv --json ./a.csv", "--json would overwrite the case file"},
      {"bench --csv a --json a", "name the same file"},
      {"bench --suite Large,medium", "no GPU found"},
      {"bench --suite large,huge", "there is no suite 'huge'"},
      {"bench --mode fast", "--mode is 'fast'"},
      {"bench --quick --mode sustained", "exclude each other"},
      {"bench --host", "no GPU found"},
      {"bench --host --suite large", "--host goes only with --library"},
      {"bench --random 0", "--random is '0'"},
      {"bench --random 2 a.csv", "exclude each other"},
      {"bench --random 2 --suite huge", "there is no suite 'huge'"},
      {"bench --seed 2", "--seed needs --random"},
      {"bench missing.csv", "missing.csv: No such file"},
      {"bench a.csv b.csv", "unexpected argument 'b.csv'"},
  }));
  const Run run = tgblas(arguments);
  CHECK(run.status == 2);
  CHECK_THAT(run.output, ContainsSubstring(message));
}

TEST_CASE("bench lists its cases without a GPU", "[command]") {
  const Run run = tgblas("bench --random 2 --seed 7 --suite decode,pointers --list");
  CHECK(run.status == 0);
  const std::vector<BenchCase> cases = parse_cases(run.output, "the list");
  REQUIRE(cases.size() == 4);
  CHECK(cases[1].name == "decode-7-1");
  CHECK(cases[2].gemm.entry_point.takes_arrays());
}

TEST_CASE("help and version need no library and no GPU", "[command]") {
  for (const std::string command : {"", "validate ", "bench "}) {
    CHECK(tgblas(command + "--help").output.starts_with("Usage: tgblas " + command));
    CHECK(tgblas(command + "--version").output.starts_with("tgblas "));
  }
}

TEST_CASE("a GPU gets every misalignment of 16-bit operands, and every short side", "[command]") {
  std::set<std::string> misalignments;
  std::set<std::pair<bool, std::int64_t>> short_sides;
  std::set<std::string> tiny_batches;
  for (const Case& gemm : standard_cases({}, Size::full)) {
    if (gemm.kind == "skinny") short_sides.emplace(gemm.m() < gemm.n(), std::min(gemm.m(), gemm.n()));
    if (gemm.kind == "tiny" && !gemm.types.complex)
      tiny_batches.insert(concat(gemm.types.name, gemm.ops(), gemm.entry_point.takes_arrays()));
    if (gemm.kind != "misaligned" || bytes_of(gemm.types.input) != 2) continue;
    for (const auto& [name, operand] : {std::pair{'A', gemm.a}, {'B', gemm.b}, {'C', gemm.c}}) {
      if (name != 'C' || bytes_of(gemm.types.output) == 2)
        misalignments.insert(concat(name, gemm.ops(), operand.offset % 8, operand.ld % 8));
    }
  }
  CHECK(misalignments.size() == 3 * 4 * 8 * 8);
  CHECK(short_sides.size() == 2 * 128);
  CHECK(tiny_batches.size() == 10 * 4 * 2);
}

TEST_CASE("skinny and tiny rows are forced only on shapes of their kind", "[command]") {
  const auto all_cases = [](const tgblas_kernel_info& row, const auto& holds) {
    return std::ranges::all_of(kernel_cases({row}, Size::full), holds);
  };
  CHECK(all_cases({"skinny_hopper_64x16x64_f16_tn", "f16", "f32", 'T', 'N', 64, 16, 64, 4, 16},
                  [](const Case& gemm) { return gemm.n() < 32; }));
  CHECK(all_cases({"skinny_hopper_16x64x64_f16_nt", "f16", "f32", 'N', 'T', 16, 64, 64, 4, 16},
                  [](const Case& gemm) { return gemm.m() < 32; }));
  CHECK(all_cases({"tiny_sm90_32x32x16_f16_tn", "f16", "f32", 'T', 'N', 32, 32, 16, 1, 2},
                  [](const Case& gemm) { return std::min(gemm.m(), gemm.n()) <= 32 && gemm.k() <= 32; }));
}

// No test can run these, so at least see that cuBLAS's argument checks would take them.
TEST_CASE("the cases for a GPU are valid calls", "[command]") {
  const tgblas_kernel_info row{"row", "f16", "f32", 'T', 'N', 128, 256, 64, 4, 16};
  std::vector<Case> cases = standard_cases({{row, true}}, Size::full);
  std::ranges::move(kernel_cases({row}, Size::full), std::back_inserter(cases));
  CHECK(cases.front().repeat == Repeat::graph_first);
  for (const Case& gemm : cases) {
    CAPTURE(gemm.name());
    for (const Operand& operand : {gemm.a, gemm.b, gemm.c}) {
      REQUIRE(operand.ld >= std::max<std::int64_t>(operand.extent().along, 1));
      REQUIRE(std::max(operand.ld, operand.columns) <= INT32_MAX);
    }
  }
}

}  // namespace tgblas::validation
