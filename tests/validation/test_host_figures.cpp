#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <filesystem>
#include <sstream>

#include "bench/host_figures.hpp"
#include "stubs.hpp"

namespace tgblas::validation {
namespace {

using Catch::Matchers::ContainsSubstring;

constexpr double stub_delay = 20e-3;  // of the faults slow_on_new_shapes and heavy_start

}  // namespace

TEST_CASE("a library that is slow on a new shape shows in that figure alone", "[bench]") {
  const Stubs stubs("", "slow_on_new_shapes");
  const Case gemm(types::f32, "NN", 3, 7, 2);
  const std::vector<CallTimes> times = time_host_calls(*stubs.machine, stubs.libraries,
                                                       {{"one", "", gemm},
                                                        {"one", "", as_benchmarked(gemm, 20, false)},
                                                        {"two", "", as_benchmarked(gemm, 40, true)}});
  REQUIRE(times.size() == 2);
  CHECK(times[1].suite == "two");
  for (const CallTimes& suite : times) {
    CHECK(suite.cublas.new_shape >= stub_delay);
    for (const double seconds : {suite.cublas.repeated, suite.tgblas.repeated, suite.tgblas.new_shape}) {
      CHECK(seconds > 0);
      CHECK(seconds < stub_delay / 2);
    }
  }
}

TEST_CASE("a call that either library did not take has no host time", "[bench]") {
  const auto suites_timed = [](const Stubs& stubs) {
    return time_host_calls(*stubs.machine, stubs.libraries, {{"one", "", Case(types::f32, "NN", 3, 2, 2)}})
        .size();
  };
  CHECK(suites_timed(Stubs()) == 1);
  CHECK(suites_timed(Stubs("forwards")) == 0);
  CHECK(suites_timed(Stubs("", "refuses")) == 0);
}

TEST_CASE("fresh processes show each library's start, and its result is checked", "[bench]") {
  setenv("CUDA_VISIBLE_DEVICES", "", 1);
  const Stubs heavy_cublas("", "heavy_start");
  const std::vector<StartUp> costs = measure_start_ups(TGBLAS_COMMAND, {STUB_TGBLAS, STUB_CUBLAS}, 8);
  CHECK(costs[0].seconds > 0);
  CHECK(costs[1].seconds >= stub_delay);
  CHECK(costs[0].resident_bytes < 16 << 20);
  CHECK(costs[1].resident_bytes >= 60 << 20);

  const Stubs wrong_tgblas("wrong_element");
  CHECK_THROWS_WITH(measure_start_ups(TGBLAS_COMMAND, {STUB_TGBLAS}, 8),
                    ContainsSubstring("has wrong values"));
  CHECK_THROWS_WITH(measure_start_ups(TGBLAS_COMMAND, {"/missing.so"}, 8), ContainsSubstring("cannot open"));
}

TEST_CASE("a library's stripped size is less than its file", "[bench]") {
  const SharedObject stub("a stub", {STUB_TGBLAS});
  CHECK(stub.stripped_bytes_with("cublasGemmEx") > 8192);
  CHECK(stub.stripped_bytes_with("cublasGemmEx") < std::filesystem::file_size(STUB_TGBLAS));
  CHECK(stub.stripped_bytes_with("cublasXtCreate") == 0);
}

TEST_CASE("the host's figures are printed with their ratios and the mean", "[bench]") {
  std::ostringstream out;
  print_host_figures(out, {{{"one", {4e-6, 5e-6}, {12e-6, 200e-6}}, {"two", {6e-6, 7e-6}, {18e-6, 280e-6}}},
                           {0.02, 10 << 20},
                           {0.23, 250 << 20},
                           20000000,
                           600000000,
                           3.5e-6});
  CHECK_THAT(out.str(), ContainsSubstring("a bare launch             3.50"));
  CHECK_THAT(out.str(),
             ContainsSubstring("mean                      5.00     15.00    3.0      6.00    240.00   40.0"));
  CHECK_THAT(out.str(), ContainsSubstring("first result, ms         20.00    230.00   11.5"));
  CHECK_THAT(out.str(), ContainsSubstring("memory added, MiB        10.00    250.00   25.0"));
  CHECK_THAT(out.str(), ContainsSubstring("stripped size, MB        20.00    600.00   30.0"));
}

}  // namespace tgblas::validation
