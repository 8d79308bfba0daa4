#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <map>
#include <set>
#include <sstream>

#include "bench/random_cases.hpp"
#include "build_facts.hpp"

namespace tgblas::validation {
namespace {

std::string as_file(const std::vector<BenchCase>& cases) {
  std::ostringstream text;
  write_case_file(text, cases);
  return text.str();
}

bool is_aligned(const Case& gemm) { return gemm.a.ld % 8 == 0 && gemm.b.ld % 8 == 0 && gemm.c.ld % 8 == 0; }

}  // namespace

TEST_CASE("a seed gives the same shapes everywhere, however many are drawn", "[bench]") {
  const std::string file = as_file(random_cases(1, 2));
  for (const char* line :
       {"decode,decode-1-1,f16,TT,704,5,10240,1,no", "unaligned,head-dgrad-1-1,f16,NN,768,1664,45478,1,no",
        "pointers,tiny-1-1,f16,NN,30,30,30,23652,yes"}) {
    CHECK(file.find(line) != std::string::npos);
    CHECK(as_file(random_cases(1, 5)).find(line) != std::string::npos);
  }
  CHECK(random_cases(2, 1)[0].gemm.name() != random_cases(1, 1)[0].gemm.name());
}

TEST_CASE("random cases come back from a case file as the same calls", "[bench]") {
  const std::vector<BenchCase> drawn = random_cases(3, 50);
  const auto call = [](const BenchCase& bench_case) { return bench_case.gemm.name(); };
  CHECK(std::ranges::equal(drawn, parse_cases(as_file(drawn), "f.csv"), {}, call, call));
}

TEST_CASE("every suite is drawn, with shapes of its kind that cuBLAS can take", "[bench]") {
  std::map<std::string, int> counts;
  std::set<std::string_view> tiny_types;
  std::set<std::string> decode_ops;
  for (const auto& [suite, name, gemm, count] : random_cases(5, 500)) {
    CAPTURE(suite, gemm.name());
    ++counts[suite];
    REQUIRE(gemm.is_safe_for_cublas());
    REQUIRE(gemm.multiply_adds() >= 1);
    REQUIRE(gemm.multiply_adds() <= 3e11);
    REQUIRE(gemm.entry_point.takes_arrays() == (suite == "pointers"));
    if (suite == "large" || suite == "medium" || suite == "aligned") REQUIRE(is_aligned(gemm));
    if (suite == "unaligned") REQUIRE((gemm.m() % 8 != 0 || gemm.n() % 8 != 0 || gemm.k() % 8 != 0));
    if (suite == "batched") REQUIRE(gemm.batch() >= 8);
    if (suite == "narrow") REQUIRE(std::min({gemm.m(), gemm.n(), gemm.k()}) <= 256);
    if (suite == "decode") {
      REQUIRE(std::min(gemm.m(), gemm.n()) <= 128);
      decode_ops.insert(gemm.ops() + (gemm.m() < gemm.n() ? " short m" : " short n"));
    }
    if (name.starts_with("tiny")) tiny_types.insert(gemm.types.name);
  }
  for (const BenchCase& standard : parse_cases(build_facts::standard_benchmark, "cases.csv")) {
    if (standard.suite != "epilogue" && standard.suite != "beta") CHECK(counts[standard.suite] == 500);
  }
  CHECK(tiny_types.size() == types::served.size());
  CHECK(decode_ops.size() == 8);
}

}  // namespace tgblas::validation
