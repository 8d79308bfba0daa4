#include "bench/host_figures.hpp"

#include <algorithm>
#include <array>
#include <filesystem>

#include "bench/random_cases.hpp"
#include "support/text.hpp"

namespace tgblas::validation {
namespace {

constexpr std::array<std::string_view, 10> suites{"medium", "decode", "unaligned", "batched", "pointers",
                                                  "narrow", "f32",    "tf32",      "f64",     "i8"};
constexpr std::size_t cases_of_each_suite = 12;
constexpr std::uint64_t seed = 0;  // not one that --seed takes
constexpr int first_result_side = 1024;

std::string comparison(double ours, double cublas, double unit) {
  return right(decimal(ours / unit, 2), 9) + right(decimal(cublas / unit, 2), 9) +
         right(ours > 0 ? decimal(cublas / ours, 1) : "-", 6);
}

void print_calls(std::ostream& out, const CallTimes& times) {
  out << left(times.suite, 20) << comparison(times.tgblas.repeated, times.cublas.repeated, 1e-6)
      << comparison(times.tgblas.new_shape, times.cublas.new_shape, 1e-6) << '\n';
}

}  // namespace

HostFigures measure_host(Machine& machine, const Libraries& libraries) {
  std::vector<BenchCase> cases = random_cases(seed, cases_of_each_suite);
  std::erase_if(cases, [](const BenchCase& drawn) { return std::ranges::count(suites, drawn.suite) == 0; });
  const SharedObject& ours = libraries.tgblas_for(cases.front().gemm).library();
  const SharedObject& cublas = libraries.cublas().library();

  std::vector<CallTimes> calls = time_host_calls(machine, libraries, cases);
  const double bare_launch = time_bare_launch(machine);
  const std::vector<StartUp> start_ups = measure_start_ups(std::filesystem::read_symlink("/proc/self/exe"),
                                                           {ours.path(), cublas.path()}, first_result_side);
  return {std::move(calls),
          start_ups[0],
          start_ups[1],
          ours.stripped_bytes_with("cublasGemmEx"),
          cublas.stripped_bytes_with("cublasGemmEx") + cublas.stripped_bytes_with("cublasLtCreate"),
          bare_launch};
}

void print_host_figures(std::ostream& out, const HostFigures& figures) {
  const std::string columns = right("tgblas", 9) + right("cuBLAS", 9) + right("ratio", 6);
  out << left("", 20) << right("a repeated call", 26) << right("a new shape", 26) << '\n'
      << left("host time, us", 20) << columns << columns << '\n';
  for (const CallTimes& suite : figures.calls) print_calls(out, suite);
  if (!figures.calls.empty()) print_calls(out, mean_of("mean", figures.calls));
  out << left("a bare launch", 20) << right(decimal(figures.bare_launch_seconds * 1e6, 2), 9) << '\n';

  out << '\n'
      << left("", 20) << columns << '\n'
      << left("first result, ms", 20)
      << comparison(figures.start_up.seconds, figures.cublas_start_up.seconds, 1e-3) << '\n'
      << left("memory added, MiB", 20)
      << comparison(figures.start_up.resident_bytes, figures.cublas_start_up.resident_bytes, 1 << 20) << '\n'
      << left("stripped size, MB", 20)
      << comparison(static_cast<double>(figures.bytes), static_cast<double>(figures.cublas_bytes), 1e6)
      << '\n'
      << "A ratio is cuBLAS's figure over tgblas's. tgblas's size is for the chips of this build.\n";
}

}  // namespace tgblas::validation
