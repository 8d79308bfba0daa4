// Case files with the columns of a trace, and what the benchmark makes of them.
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <fstream>
#include <iterator>
#include <sstream>

#include "bench/delimited.hpp"
#include "bench/result_files.hpp"
#include "fuzz_case_file.hpp"
#include "support/dice.hpp"
#include "support/text.hpp"

namespace tgblas::validation {
namespace {

using Catch::Matchers::ContainsSubstring;
using Catch::Matchers::EndsWith;
using Catch::Matchers::StartsWith;

std::string fixture(const char* name) {
  std::ifstream file(concat(CASE_FILES, '/', name), std::ios::binary);
  return {std::istreambuf_iterator<char>(file), {}};
}

std::string meaning_of(const std::string& text) {
  std::string lines;
  for (const BenchCase& named : parse_cases(text, "f.csv"))
    lines += concat(named.name, ' ', named.count, ' ', call_text(named), '\n');
  return lines;
}

// Three of the trace's cases, of which the last is not timed.
std::vector<Result> some_results() {
  const std::vector<BenchCase> cases = parse_cases(fixture("trace.csv"), "trace.csv");
  return {{cases[0], {Status::timed, "k", 10e-6, 15e-6}},
          {cases[2], {Status::timed, "k", 2e-3, 1e-3}},
          {cases[4], {Status::skipped, "too large"}}};
}

void damage(Dice& dice, std::string& text) {
  const auto place = [&] { return static_cast<std::size_t>(dice.below(static_cast<int>(text.size()) + 1)); };
  const std::size_t at = place();
  const std::size_t from = place();
  const std::size_t length = dice.below(12);
  const std::string word = dice.one_of({"\"", ",", ";", "\t", "\r", "\n", " ", "0", "-", ".", "=", "\xff\xfe",
                                        "nan", "2147483647", "9223372036854775807", "yes", "dgelu_bgrad"});
  if (dice.one_in(4)) {
    text.insert(at, text.substr(from, length));
  } else if (dice.one_in(2)) {
    text.replace(at, length / 4, word);
  } else {
    const std::size_t start = text.find_last_of(",;\n", at) + 1;
    text.replace(start, text.find_first_of(",;\n", start) - start, word);
  }
}

}  // namespace

TEST_CASE("files with only a shape's columns keep their meaning", "[case_file]") {
  CHECK(meaning_of(fixture("shapes.csv")) ==
        "up-projection 1 types=bf16,ops=TN,m=28672,n=256,k=4096\n"
        "heads 1 types=f16acc16,ops=NT,m=64,n=64,k=32,batch=12\n");
  CHECK(meaning_of(fixture("results.csv")) ==
        "square-2048 1 types=f16,ops=NN,m=2048,n=2048,k=2048\n"
        "a, b 1 types=f64,ops=NN,m=9,n=9,k=9,batch=500,pointer_arrays=yes\n");
}

TEST_CASE("a trace keeps its meaning, also through a spreadsheet", "[case_file]") {
  CHECK(meaning_of(fixture(GENERATE("trace.csv", "trace_from_spreadsheet.csv"))) ==
        "up 600 "
        "types=bf16,ops=TN,m=96,n=40,k=32,api=lt,epilogue=gelu_aux_bias,align_bias=16,workspace=1048576\n"
        "scores 5000000000 types=f16,ops=TN,m=24,n=24,k=16,batch=4,lda=192,ldb=192,stride_a=16,stride_b=16,"
        "align_b=128\n"
        "residual 2 "
        "types=f32,ops=NN,m=33,n=17,k=9,api=lt,lda=35,ldc=40,align_a=4,align_b=8,align_c=16,beta=0.5,"
        "scalars=device,separate_c=yes,pedantic=yes,workspace=0\n"
        "windows 1 types=f64,ops=NN,m=8,n=8,k=8,batch=5,stride_a=8,stride_b=0,stride_c=-64,beta=1\n"
        "quantised 7 "
        "types=i8out8,ops=TN,m=32,n=16,k=48,api=lt,epilogue=relu_bias,scalars=per-row,bias_type=f32\n"
        "experts 3 types=c32,ops=NC,m=6,n=5,k=4,batch=3,pointer_arrays=yes,lda=7\n");
}

TEST_CASE("an alignment becomes an address with that alignment and no more", "[case_file]") {
  const Case gemm = parse_call("types=f16out32,ops=NN,m=8,n=8,k=8,align_a=2,align_b=4096,align_c=32").gemm;
  CHECK(std::array{gemm.a.offset, gemm.b.offset, gemm.c.offset} == std::array{1, 0, 8});
}

TEST_CASE("a bad detail is refused with the file, the line and the cause", "[case_file]") {
  const auto [columns, fields, message] = GENERATE(table<std::string, std::string, std::string>({
      {"count", "0", "count is '0'"},
      {"count", "1.2E+11", "count is '1.2E+11'"},
      {"lda", "7", "lda is '7', but must be a whole number from 8"},
      {"align_b", "24", "align_b is '24', but must be a power of two"},
      {"align_c", "2", "align_c is '2', but must be a power of two, in bytes, and at least 4"},
      {"batch,stride_c", "2,63", "stride_c is '63'"},
      {"batch,stride_c", "2,0", "stride_c is '0'"},
      {"beta", "nan", "beta is 'nan'"},
      {"alpha", "1 2", "alpha is '1 2'"},
      {"epilogue", "silu", "epilogue is 'silu', but must be one of none, bias"},
      {"api", "cudnn", "api is 'cudnn', but must be one of cublas, lt"},
      {"scalars", "both", "scalars is 'both'"},
      {"epilogue,pointer_arrays", "bias,yes", "pointer_arrays is 'yes'"},
  }));
  CHECK_THROWS_WITH(meaning_of(concat("types,ops,m,n,k,", columns, "\nf32,NN,8,8,8,", fields)),
                    StartsWith("f.csv:2: " + message));
}

TEST_CASE("the reader survives seeded damage to each fixture", "[case_file]") {
  const std::string sound =
      fixture(GENERATE("shapes.csv", "results.csv", "trace.csv", "trace_from_spreadsheet.csv"));
  Dice dice(1);
  for (int round = 0; round < 1000; ++round) {
    std::string text = sound;
    for (int edit = dice.below(3); edit >= 0; --edit) damage(dice, text);
    CAPTURE(text);
    REQUIRE_NOTHROW(LLVMFuzzerTestOneInput(reinterpret_cast<const std::uint8_t*>(text.data()), text.size()));
  }
}

TEST_CASE("a name stays text in a spreadsheet", "[case_file]") {
  for (const std::string name :
       {"=A1", "+1", "-x", "@x", "007", "1e5", "3/4", "1-2", "12:30", "5%", "Sept-2", "TRUE"})
    CHECK(csv_field(name) == "'" + name);
  for (const std::string name : {"up", "7b", "4096x4096", "line-2", "e", "marlin-1"})
    CHECK(csv_field(name) == name);
}

TEST_CASE("the workload's time counts each timed case as often as it is called", "[bench]") {
  std::ostringstream out;
  print_workload(out, workload_of(some_results()));
  CHECK(out.str() ==
        "\nThe total leaves out 7 calls of cases that were not timed.\n"
        "GEMM time of the whole workload, 602 calls: tgblas 10.000 ms, cuBLAS 11.000 ms, speed 1.100\n");
}

TEST_CASE("results in CSV replay the same calls", "[bench]") {
  const std::vector<BenchCase> cases = parse_cases(fixture("trace.csv"), "trace.csv");
  std::ostringstream csv;
  write_csv_header(csv, details_needed(cases));
  for (const BenchCase& named : cases)
    write_csv_row(csv, {named, {Status::timed, "k", 1, 1}}, details_needed(cases));
  CHECK(meaning_of(csv.str()) == meaning_of(fixture("trace.csv")));
}

TEST_CASE("results in JSON are UTF-8 whatever the names hold, and have no NaN", "[bench]") {
  std::vector<Result> results = some_results();
  results[0].bench_case.name = "a\"\\\n\xe9 \xc3\xa9";
  std::ostringstream json;
  write_json(json, {"GPU", "13.1.0", "plain"}, results);
  CHECK_THAT(json.str(), ContainsSubstring(R"("name": "a\u0022\u005c\u000a\u00e9 é")"));
  CHECK_THAT(json.str(),
             ContainsSubstring(R"("status": "timed", "tgblas_us": 10, "cublas_us": 15, "speed": 1.5,)"));
  CHECK_THAT(json.str(), ContainsSubstring(R"("status": "skipped", "cause": "too large"}])"));
  CHECK_THAT(json.str(),
             ContainsSubstring(R"("calls": 602, "untimed_calls": 7, "tgblas_ms": 10, "cublas_ms": 11,)"));
  std::ostringstream untimed;
  write_json(untimed, {}, {results[2]});
  CHECK_THAT(untimed.str(), EndsWith("\"speed\": null}}\n"));
}

}  // namespace tgblas::validation
