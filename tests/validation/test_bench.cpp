#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_floating_point.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <sstream>

#include "bench/results.hpp"
#include "stubs.hpp"

namespace tgblas::validation {
namespace {

using Catch::Matchers::ContainsSubstring;
using Catch::Matchers::WithinRel;

// The host, with a clock that moves only when a test says so.
class ClockedMachine final : public Machine {
 public:
  std::string name() const override { return "a clock"; }
  Stream stream() const override { return nullptr; }
  std::size_t free_bytes() const override { return std::size_t{1} << 30; }
  Memory allocate(std::size_t bytes) override { return host_->allocate(bytes); }
  Fence allocate_fenced(std::size_t bytes) override { return host_->allocate_fenced(bytes); }
  void upload(void* destination, const void* source, std::size_t bytes) override {
    host_->upload(destination, source, bytes);
  }
  void fill(const Contents& contents) override { host_->fill(contents); }
  Tally inspect(const Inspection& inspection) override { return host_->inspect(inspection); }
  void wait() override {}
  void launch_plain_kernel() override { now += 1e-5; }
  std::unique_ptr<Graph> capture(const std::function<void()>& enqueue) override {
    return host_->capture(enqueue);
  }

  std::vector<double> time(const std::vector<const Graph*>& sequence) override {
    turns.clear();
    last_seconds.clear();
    for (const Graph* graph : sequence) {
      const double start = now;
      graph->launch();
      now += seconds_per_launch;
      turns += running;
      last_seconds.push_back(now - start);
    }
    return last_seconds;
  }

  Enqueue contender(char letter, const std::function<double()>& seconds) {
    return [this, letter, seconds](int set, Stream) {
      running = letter;
      sets.push_back(set);
      now += seconds();
    };
  }

  double now = 0;
  double seconds_per_launch = 0;
  char running = '?';
  std::string turns;  // of the last sequence
  std::vector<double> last_seconds;
  std::vector<int> sets;

 private:
  std::unique_ptr<Machine> host_ = open_host();
};

std::vector<double> time_pair(ClockedMachine& machine, double a, double b, TimingMode mode,
                              bool quick = false) {
  return time_calls(machine,
                    {machine.contender('A', [a] { return a; }), machine.contender('B', [b] { return b; })}, 4,
                    {mode, quick});
}

Measurement measure_with(const Stubs& stubs, const Case& gemm) {
  ClockedMachine machine;
  machine.seconds_per_launch = 1;
  Arena arena(machine, {gemm});
  return measure(machine, stubs.libraries, arena, gemm, {});
}

}  // namespace

TEST_CASE("the contenders take 40 rounds of A B B A, 2 ms a turn, through the operand sets", "[bench]") {
  ClockedMachine machine;
  const std::vector<double> seconds = time_pair(machine, 50e-6, 60e-6, TimingMode::plain);
  CHECK_THAT(seconds[0], WithinRel(50e-6, 1e-6));
  CHECK_THAT(seconds[1], WithinRel(60e-6, 1e-6));
  CHECK_THAT(machine.last_seconds[0], WithinRel(2e-3, 1e-6));
  CHECK_THAT(machine.last_seconds[1], WithinRel(2.4e-3, 1e-6));
  std::string rounds;
  for (int round = 0; round < 40; ++round) rounds += "ABBA";
  CHECK(machine.turns == rounds);
  CHECK(std::ranges::adjacent_find(machine.sets, [](int set, int next) { return next != (set + 1) % 4; }) ==
        machine.sets.end());
}

TEST_CASE("a drifting clock, a slow start and a few stalls do not move the ratio", "[bench]") {
  ClockedMachine machine;
  const auto drifting = [&] { return 1e-3 * (1 + machine.now); };
  int calls = 0;
  const auto disturbed = [&] {
    ++calls;
    return drifting() * ((calls > 2 && calls < 30) || calls % 50 == 0 ? 3 : 1);
  };
  const auto seconds =
      time_calls(machine, {machine.contender('A', drifting), machine.contender('B', disturbed)}, 1, {});
  CHECK_THAT(seconds[1] / seconds[0], WithinRel(1.0, 0.01));
}

TEST_CASE("the other modes, and very slow calls", "[bench]") {
  ClockedMachine machine;
  CHECK_THAT(time_pair(machine, 50e-6, 50e-6, TimingMode::between)[0], WithinRel(60e-6, 1e-6));

  time_pair(machine, 50e-6, 50e-6, TimingMode::sustained);
  CHECK(machine.turns.ends_with(std::string(200, 'A') + std::string(400, 'B') + std::string(200, 'A')));

  CHECK_THAT(time_pair(machine, 1, 50e-6, TimingMode::plain)[0], WithinRel(1.0, 1e-6));
  CHECK(machine.turns == "ABBAABBA");
}

TEST_CASE("a quick timing takes turns too, and stays under 60 ms", "[bench]") {
  for (const double slower : {6e-6, 60e-6, 600e-6}) {
    ClockedMachine machine;
    const std::vector<double> seconds = time_pair(machine, 5e-6, slower, TimingMode::plain, true);
    CHECK_THAT(seconds[1] / seconds[0], WithinRel(slower / 5e-6, 1e-6));
    CHECK(machine.turns.starts_with("ABBAABBAABBA"));
    CHECK(machine.now < 60e-3);
  }
}

TEST_CASE("each operand set has pointer arrays of its own, which outlast the check", "[bench]") {
  ClockedMachine machine;
  const Case gemm = as_benchmarked({types::f64, "NN", 3, 5, 7}, 3, true);
  Arena arena(machine, {gemm});
  const OperandSets operands = arena.operands_for(gemm);
  const Stubs stubs;
  CHECK(check(machine, stubs.libraries, gemm, operands.first, 1e9).comparison == Comparison::compared);

  std::vector<const double*> inputs;
  std::vector<const double*> outputs;
  for (const Pointers& set : operands.sets) {
    std::copy_n(static_cast<const double* const*>(set.a), 3, std::back_inserter(inputs));
    std::copy_n(static_cast<const double* const*>(set.b), 3, std::back_inserter(inputs));
    std::copy_n(static_cast<const double* const*>(set.c), 3, std::back_inserter(outputs));
  }
  CHECK(inputs.front() == operands.first.groups[0].a.data());
  const auto closer_than = [](int elements) {
    return [elements](const double* one, const double* next) {
      return next - one < elements || (next - one) % 2 != 0;
    };
  };
  CHECK(std::ranges::adjacent_find(inputs, closer_than(3 * 7)) == inputs.end());
  CHECK(std::ranges::adjacent_find(outputs, closer_than(3 * 5)) == outputs.end());
}

TEST_CASE("operand sets do not overlap, and together pass 200 MB", "[bench]") {
  ClockedMachine machine;
  const Case gemm(types::f64, "NN", 1001, 999, 1);
  Arena arena(machine, {gemm});
  const std::vector<Pointers> sets = arena.operands_for(gemm).sets;
  const auto elements_between = [](const void* from, const void* to) {
    return static_cast<const double*>(to) - static_cast<const double*>(from);
  };
  CHECK(sets.size() == 25);
  for (std::size_t i = 0; i + 1 < sets.size(); ++i) {
    CHECK(elements_between(sets[i].a, sets[i].b) >= 1001);
    CHECK(elements_between(sets[i].b, sets[i + 1].a) >= 999);
    CHECK(elements_between(sets[i].c, sets[i + 1].c) >= 1001 * 999);
  }
}

TEST_CASE("only a case that tgblas served, and got right, is timed", "[bench]") {
  const Case gemm(types::f32, "NN", 3, 2, 2);
  CHECK(measure_with(Stubs(), gemm).status == Status::timed);
  CHECK(measure_with(Stubs(), gemm.batched(2)).status == Status::timed);
  CHECK(measure_with(Stubs(), Case(types::c32, "NN", 3, 2, 2)).status == Status::timed);
  CHECK(measure_with(Stubs("skips_entry"), gemm.batched(2)).status == Status::failed);
  CHECK(measure_with(Stubs(), Case(types::c64, "NN", INT32_MAX, INT32_MAX, 1).batched(INT32_MAX)).status ==
        Status::skipped);
  CHECK(measure_with(Stubs(), as_benchmarked(gemm, 2, true)).status == Status::timed);
  CHECK(measure_with(Stubs("one_a_for_all"), as_benchmarked(gemm, 2, true)).status == Status::failed);
  CHECK(measure_with(Stubs("forwards"), gemm).status == Status::not_served);
  CHECK(measure_with(Stubs("refuses"), gemm).status == Status::not_served);
  CHECK(measure_with(Stubs("wrong_element"), gemm).status == Status::failed);
  CHECK(measure_with(Stubs("", "refuses"), gemm).status == Status::skipped);
  const Measurement uncaptured = measure_with(Stubs("", "serves_only_once"), gemm);
  CHECK(uncaptured.status == Status::skipped);
  CHECK(uncaptured.detail.ends_with("inside a capture"));
  CHECK(measure_with(Stubs(), Case(types::f64, "NN", 1 << 20, 1 << 20, 1)).status == Status::skipped);
  CHECK(measure_with(Stubs(), Case(types::f64, "NN", INT32_MAX, INT32_MAX, INT32_MAX)).status ==
        Status::skipped);
}

TEST_CASE("a trace's cases are timed with their layouts, and each set has companions of its own", "[bench]") {
  ClockedMachine machine;
  const Case gemm =
      parse_call("types=f16,ops=TN,m=2,n=2,k=1,epilogue=gelu_aux_bias,lda=11,align_a=2,beta=1,scalars=device")
          .gemm;
  Arena arena(machine, {gemm});
  const std::vector<Pointers> sets = arena.operands_for(gemm).sets;
  CHECK(reinterpret_cast<std::uintptr_t>(sets.back().a) % 256 == 2);
  CHECK(*static_cast<const float*>(sets.back().beta) == 1);
  CHECK(static_cast<const char*>(sets[1].bias) >= static_cast<const char*>(sets[0].aux) + (8 + 2) * 2);
  CHECK(measure_with(Stubs(), gemm).status == Status::timed);
  CHECK(measure_with(Stubs("saves_gelu"), gemm).status == Status::failed);
  const Case backwards = parse_call("types=f64,ops=NN,m=2,n=2,k=2,batch=3,stride_a=-4").gemm;
  CHECK(measure_with(Stubs(), backwards).detail == "cuBLAS could fault on this call");
}

TEST_CASE("a suite's figures are the geometric mean and the worst of its timed cases", "[bench]") {
  const Case gemm(types::f16, "TN", 8, 8, 8);
  std::ostringstream out;
  print_suites(out, {{{"one", "fast", gemm}, {Status::timed, "", 1, 8}},
                     {{"two", "absent", gemm}, {Status::not_served, ""}},
                     {{"one", "slow", gemm}, {Status::timed, "", 2, 1}},
                     {{"one", "wrong", gemm}, {Status::failed, ""}}});
  CHECK_THAT(out.str(), ContainsSubstring("one           2 of 3  2.000  0.500 slow f16 TN 8x8x8\n"));
  CHECK_THAT(out.str(), ContainsSubstring("two           0 of 1      -      -\n"));
}

TEST_CASE("a mixed suite also gets figures for its tiny batches, or else for its 16-bit cases", "[bench]") {
  const auto timed = [](const char* suite, const Types& types, int side, int batch, double speed) {
    return Result{{suite, "c", as_benchmarked({types, "NN", side, 8, 8}, batch, false)},
                  {Status::timed, "", 1, speed}};
  };
  std::ostringstream out;
  print_suites(out, {timed("one", types::f16, 32, 9, 8), timed("one", types::f32, 4, 9, 2),
                     timed("one", types::f16, 33, 9, 1), timed("two", types::bf16, 8, 1, 3),
                     timed("two", types::f64, 8, 1, 5), timed("three", types::f16, 8, 1, 7)});
  CHECK_THAT(out.str(), ContainsSubstring("one           3 of 3  2.520  1.000 c f16 NN 33x8x8*9\n"
                                          "  tiny        2 of 2  4.000  2.000 c f32 NN 4x8x8*9\n"
                                          "  others      1 of 1  1.000  1.000 c f16 NN 33x8x8*9\n"
                                          "two           2 of 2  3.873  3.000 c bf16 NN 8x8x8\n"
                                          "  16-bit      1 of 1  3.000  3.000 c bf16 NN 8x8x8\n"
                                          "  others      1 of 1  5.000  5.000 c f64 NN 8x8x8\n"
                                          "three         1 of 1  7.000  7.000 c f16 NN 8x8x8\nSpeed"));
}

}  // namespace tgblas::validation
