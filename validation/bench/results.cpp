#include "bench/results.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "support/text.hpp"

namespace tgblas::validation {
namespace {

std::string shape_of(const Case& gemm) {
  const std::string sides = concat(gemm.m(), 'x', gemm.n(), 'x', gemm.k());
  if (gemm.entry_point.takes_arrays()) return concat(sides, '[', gemm.batch(), ']');
  return gemm.batch() == 1 ? sides : concat(sides, '*', gemm.batch());
}

std::string case_columns(const std::string& suite, const std::string& name, const std::string& types,
                         const std::string& ops, const std::string& shape) {
  return left(suite, 9) + left(name, 23) + left(types, 9) + left(ops, 3) + left(shape, 18);
}

std::string figure_columns(const std::string& ours, const std::string& cublas, const std::string& speed,
                           const std::string& rate) {
  return right(ours, 9) + right(cublas, 9) + right(speed, 6) + right(rate, 7);
}

void print_mean(std::ostream& out, const std::string& title, const std::vector<Result>& results) {
  int timed = 0;
  double log_speeds = 0;
  const Result* worst = nullptr;
  for (const Result& result : results) {
    if (result.measurement.status != Status::timed) continue;
    ++timed;
    log_speeds += std::log(result.measurement.speed());
    if (worst == nullptr || result.measurement.speed() < worst->measurement.speed()) worst = &result;
  }

  out << left(title, 9) << right(concat(timed, " of ", results.size()), 10);
  if (worst == nullptr) {
    out << "     -      -\n";
    return;
  }
  const Case& gemm = worst->bench_case.gemm;
  out << right(decimal(std::exp(log_speeds / timed), 3), 6)
      << right(decimal(worst->measurement.speed(), 3), 6) << worst->bench_case.name << ' ' << gemm.types.name
      << ' ' << gemm.ops() << ' ' << shape_of(gemm) << '\n';
}

// Cases on which cuBLAS is so differently placed that one mean would hide both figures.
struct Split {
  const char* title;
  bool (*holds)(const Case&);
};

constexpr std::array splits{
    Split{"tiny", is_tiny_batch},
    Split{"16-bit", [](const Case& gemm) { return bytes_of(gemm.types.input) == 2; }},
};

// The whole suite, and then its two parts under the first split that has cases on both sides.
void print_suite(std::ostream& out, const std::string& suite, std::vector<Result> results) {
  std::erase_if(results, [&](const Result& result) { return result.bench_case.suite != suite; });
  print_mean(out, suite, results);
  for (const Split& split : splits) {
    std::vector<Result> within;
    std::vector<Result> others;
    for (const Result& result : results)
      (split.holds(result.bench_case.gemm) ? within : others).push_back(result);
    if (within.empty() || others.empty()) continue;
    print_mean(out, concat("  ", split.title), within);
    print_mean(out, "  others", others);
    return;
  }
}

}  // namespace

const char* name_of(Status status) {
  switch (status) {
    case Status::timed:
      return "timed";
    case Status::not_served:
      return "not served";
    case Status::skipped:
      return "skipped";
    default:
      return "FAILED";
  }
}

double teraflops(const Result& result) {
  return 2 * result.bench_case.gemm.multiply_adds() / result.measurement.seconds * 1e-12;
}

void print_heading(std::ostream& out) {
  out << case_columns("suite", "name", "types", "ops", "m x n x k")
      << figure_columns("tgblas us", "cuBLAS us", "speed", "TFLOP/s") << "kernel\n";
}

void print_result(std::ostream& out, const Result& result) {
  const auto& [suite, name, gemm, count] = result.bench_case;
  const Measurement& measured = result.measurement;
  out << case_columns(suite, name, std::string(gemm.types.name), gemm.ops(), shape_of(gemm));
  if (measured.status == Status::timed) {
    out << figure_columns(decimal(measured.seconds * 1e6, 2), decimal(measured.cublas_seconds * 1e6, 2),
                          decimal(measured.speed(), 3), decimal(teraflops(result), 1));
  } else {
    out << name_of(measured.status) << ": ";
  }
  out << measured.detail;
  if (!gemm.lt.epilogue.is_none()) out << " + " << gemm.lt.epilogue.name;
  if (count != 1) out << ", " << count << " calls";
  out << '\n' << std::flush;
}

void print_suites(std::ostream& out, const std::vector<Result>& results) {
  out << '\n'
      << left("suite", 9) << right("timed", 10) << right("speed", 6) << right("worst", 6) << "worst case\n";
  std::vector<std::string> suites;
  for (const Result& result : results) {
    if (std::ranges::count(suites, result.bench_case.suite) == 0) suites.push_back(result.bench_case.suite);
  }
  for (const std::string& suite : suites) print_suite(out, suite, results);
  out << "Speed is cuBLAS's time over tgblas's. A suite's is the geometric mean of its timed cases.\n";
}

Workload workload_of(const std::vector<Result>& results) {
  Workload workload;
  for (const auto& [bench_case, measured] : results) {
    const auto count = static_cast<double>(bench_case.count);
    if (measured.status != Status::timed) {
      workload.untimed_calls += count;
      continue;
    }
    workload.calls += count;
    workload.seconds += count * measured.seconds;
    workload.cublas_seconds += count * measured.cublas_seconds;
  }
  return workload;
}

void print_workload(std::ostream& out, const Workload& workload) {
  const auto calls = [](double count) { return decimal(count, 0) + (count == 1 ? " call" : " calls"); };
  out << '\n';
  if (workload.untimed_calls > 0)
    out << "The total leaves out " << calls(workload.untimed_calls) << " of cases that were not timed.\n";
  out << "GEMM time of the whole workload, " << calls(workload.calls) << ": ";
  if (workload.calls == 0) {
    out << "none\n";
    return;
  }
  out << "tgblas " << decimal(workload.seconds * 1e3, 3) << " ms, cuBLAS "
      << decimal(workload.cublas_seconds * 1e3, 3) << " ms, speed " << decimal(workload.speed(), 3) << '\n';
}

}  // namespace tgblas::validation
