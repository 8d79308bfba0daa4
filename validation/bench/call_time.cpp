#include "bench/call_time.hpp"

#include <algorithm>
#include <array>
#include <chrono>
#include <functional>

#include "bench/arena.hpp"
#include "support/errors.hpp"
#include "support/median.hpp"

namespace tgblas::validation {
namespace {

// The stream is drained after so few calls that none waits for room in the queue.
constexpr int repeats = 32;
constexpr int new_shapes = 11;  // in each pass

// A case takes milliseconds, and a host can be slow for seconds. So it is timed again after all the others.
constexpr int passes = 3;
constexpr int last_step = passes * new_shapes;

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

// Back to back, as a program would. Any other work between two calls would cool the host's caches.
template <class Step>
double median_seconds(int steps, const Step& step) {
  std::vector<double> seconds(steps);
  auto before = std::chrono::steady_clock::now();
  for (int i = 0; i < steps; ++i) {
    step(i);
    const auto after = std::chrono::steady_clock::now();
    seconds[i] = std::chrono::duration<double>(after - before).count();
    before = after;
  }
  return median(seconds);
}

template <class Step>
double warm_median_seconds(Machine& machine, const Step& step) {
  for (int i = 0; i < repeats; ++i) step(i);
  machine.wait();
  return median_seconds(repeats, step);
}

// `checked_call` throws unless the library itself took the call.
CallSeconds time_library(Machine& machine, const Blas& blas, const Case& gemm, Pointers pointers, int pass,
                         const std::function<void(const Case&)>& checked_call) {
  const auto unseen = [&](int step) { return neighbour(gemm, step * passes - pass); };
  std::vector<Call> calls{call_of(gemm, pointers)};
  for (int step = 1; step <= new_shapes; ++step) calls.push_back(call_of(unseen(step), pointers));
  std::vector<BoundCall> bound(calls.size());
  std::ranges::transform(calls, bound.begin(), [&](const Call& call) { return blas.prepare(call); });
  const auto make = [&](int index) {
    if (bound[index]() != CUBLAS_STATUS_SUCCESS) throw NotServed("a timed call failed");
  };

  checked_call(gemm);
  const double repeated = warm_median_seconds(machine, [&](int) { make(0); });
  const double new_shape = median_seconds(new_shapes, [&](int i) { make(i + 1); });
  for (int step = 1; step <= new_shapes; ++step) checked_call(unseen(step));
  machine.wait();
  return {repeated, new_shape};
}

// Nothing if a library does not take the case, or memory is short.
std::optional<CallTimes> time_case(Machine& machine, const Libraries& libraries, Arena& arena,
                                   const BenchCase& bench_case, int pass) try {
  const Pointers pointers = arena.operands_for(neighbour(bench_case.gemm, last_step)).sets.front();
  const Case& first = bench_case.gemm;
  const auto ours = [&](const Case& gemm) { libraries.call_tgblas(gemm, pointers); };
  const auto theirs = [&](const Case& gemm) {
    if (const auto refusal = libraries.call_cublas(gemm, pointers)) throw NotServed(*refusal);
  };
  return CallTimes{bench_case.suite,
                   time_library(machine, libraries.tgblas_for(first), first, pointers, pass, ours),
                   time_library(machine, libraries.cublas(), first, pointers, pass, theirs)};
} catch (const NotServed&) {
  return std::nullopt;
} catch (const OutOfMemory&) {
  return std::nullopt;
}

CallTimes median_of(const std::vector<CallTimes>& of_passes) {
  const auto middle = [&](CallSeconds CallTimes::* library, double CallSeconds::* figure) {
    std::vector<double> seconds(of_passes.size());
    std::ranges::transform(of_passes, seconds.begin(),
                           [&](const CallTimes& times) { return times.*library.*figure; });
    return median(seconds);
  };
  const auto of_library = [&](CallSeconds CallTimes::* library) {
    return CallSeconds{middle(library, &CallSeconds::repeated), middle(library, &CallSeconds::new_shape)};
  };
  return {of_passes.front().suite, of_library(&CallTimes::tgblas), of_library(&CallTimes::cublas)};
}

}  // namespace

double time_bare_launch(Machine& machine) {
  const double seconds = warm_median_seconds(machine, [&](int) { machine.launch_plain_kernel(); });
  machine.wait();
  return seconds;
}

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
  for (const BenchCase& bench_case : cases) largest.push_back(neighbour(bench_case.gemm, last_step));
  Arena arena(machine, largest);

  std::vector<std::vector<CallTimes>> of_case(cases.size());
  for (int pass = 0; pass < passes; ++pass) {
    for (std::size_t i = 0; i < cases.size(); ++i) {
      if (const auto times = time_case(machine, libraries, arena, cases[i], pass))
        of_case[i].push_back(*times);
    }
  }

  std::vector<CallTimes> suites;
  std::vector<CallTimes> of_suite;
  for (std::size_t i = 0; i < cases.size(); ++i) {
    if (of_case[i].size() == passes) of_suite.push_back(median_of(of_case[i]));
    const bool ends_suite = i + 1 == cases.size() || cases[i + 1].suite != cases[i].suite;
    if (!ends_suite || of_suite.empty()) continue;
    suites.push_back(mean_of(cases[i].suite, of_suite));
    of_suite.clear();
  }
  return suites;
}

}  // namespace tgblas::validation
