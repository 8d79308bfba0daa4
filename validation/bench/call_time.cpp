#include "bench/call_time.hpp"

#include <algorithm>
#include <array>
#include <functional>

#include "bench/arena.hpp"
#include "support/errors.hpp"
#include "support/median.hpp"

namespace tgblas::validation {
namespace {

// The stream is drained after so few calls that none waits for room in the queue.
constexpr int repeats = 15;
constexpr int new_shapes = 7;

// A new shape that is near enough, and aligned alike, to need the kernels that `gemm` has loaded.
// The median leaves out the odd one that loads another.
Case neighbour(const Case& gemm, int step) {
  std::array sides{gemm.m(), gemm.n(), gemm.k()};
  std::int64_t batch = gemm.batch();
  if (is_tiny_batch(gemm)) {
    batch += step;
  } else {
    *std::ranges::max_element(sides) += std::int64_t{16} * step;
  }
  return as_benchmarked({gemm.types, gemm.ops(), sides[0], sides[1], sides[2]}, batch,
                        gemm.entry_point.takes_arrays());
}

CallSeconds time_library(Machine& machine, const Case& gemm, const std::function<double(const Case&)>& call) {
  call(gemm);
  machine.wait();
  std::vector<double> repeated(repeats);
  std::ranges::generate(repeated, [&] { return call(gemm); });
  std::vector<double> unseen;
  for (int step = 1; step <= new_shapes; ++step) unseen.push_back(call(neighbour(gemm, step)));
  machine.wait();
  return {median(repeated), median(unseen)};
}

// Nothing if a library does not take the case, or memory is short.
std::optional<CallTimes> time_case(Machine& machine, const Libraries& libraries, Arena& arena,
                                   const BenchCase& bench_case) try {
  const Pointers pointers = arena.operands_for(neighbour(bench_case.gemm, new_shapes)).sets.front();
  const auto ours = [&](const Case& gemm) {
    libraries.call_tgblas(gemm, pointers);
    return libraries.tgblas_for(gemm).last_call_seconds();
  };
  const auto theirs = [&](const Case& gemm) {
    if (const auto refusal = libraries.call_cublas(gemm, pointers)) throw NotServed(*refusal);
    return libraries.cublas().last_call_seconds();
  };
  return CallTimes{bench_case.suite, time_library(machine, bench_case.gemm, ours),
                   time_library(machine, bench_case.gemm, theirs)};
} catch (const NotServed&) {
  return std::nullopt;
} catch (const OutOfMemory&) {
  return std::nullopt;
}

}  // namespace

CallTimes mean_of(const std::string& title, const std::vector<CallTimes>& parts) {
  CallTimes mean{title};
  const auto add = [&](CallSeconds& sum, CallSeconds part) {
    sum.repeated += part.repeated / static_cast<double>(parts.size());
    sum.new_shape += part.new_shape / static_cast<double>(parts.size());
  };
  for (const CallTimes& part : parts) {
    add(mean.tgblas, part.tgblas);
    add(mean.cublas, part.cublas);
  }
  return mean;
}

std::vector<CallTimes> time_host_calls(Machine& machine, const Libraries& libraries,
                                       const std::vector<BenchCase>& cases) {
  std::vector<Case> largest;
  largest.reserve(cases.size());
  for (const BenchCase& bench_case : cases) largest.push_back(neighbour(bench_case.gemm, new_shapes));
  Arena arena(machine, largest);

  std::vector<CallTimes> suites;
  std::vector<CallTimes> of_suite;
  for (std::size_t i = 0; i < cases.size(); ++i) {
    if (const auto times = time_case(machine, libraries, arena, cases[i])) of_suite.push_back(*times);
    const bool ends_suite = i + 1 == cases.size() || cases[i + 1].suite != cases[i].suite;
    if (!ends_suite || of_suite.empty()) continue;
    suites.push_back(mean_of(cases[i].suite, of_suite));
    of_suite.clear();
  }
  return suites;
}

}  // namespace tgblas::validation
