// tgblas bench
#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <set>

#include "bench/delimited.hpp"
#include "bench/host_figures.hpp"
#include "bench/random_cases.hpp"
#include "bench/result_files.hpp"
#include "build_facts.hpp"
#include "commands.hpp"
#include "support/arguments.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"

namespace tgblas::validation {
namespace {

constexpr std::uint64_t most_random_cases = 5000;  // for each suite; all of them still fit in a case file

constexpr const char* help = R"(Usage: tgblas bench [CASES.csv] [OPTION]...
Checks each case, and then times it under tgblas and under cuBLAS. Needs a GPU.
Without a file it runs the standard benchmark. A file needs the columns types, ops, m, n and k.
It may be a trace from 'tgblas run --trace', and its run ends with the GEMM time of the whole workload.

  --call FIELDS   instead of a file, one row of it, such as types=bf16,ops=TN,m=768,n=16,k=768
  --suite A,B     only these suites
  --random N      instead, N random shapes of each suite's kind
  --seed N        which ones (the default is 1)
  --list          print the cases as a case file, and time nothing; needs no GPU
  --quick         rough figures, from about 60 ms a case
  --mode MODE     plain      the libraries take turns of 2 ms (the default)
                  sustained  each library runs alone for 0.4 s at a time
                  between    a small plain kernel follows every call
  --host          only the costs to the host, with which a plain standard run ends
  --csv FILE      also write the results as CSV, which can be read back as a case file
  --json FILE     also write them as JSON
  --library PATH  time this build of tgblas

Exit status: 0, or 1 if a case gave a wrong result, or 2 if the benchmark could not run.
)";

TimingMode timing_mode(const std::string& name) {
  if (name.empty() || name == "plain") return TimingMode::plain;
  if (name == "sustained") return TimingMode::sustained;
  if (name == "between") return TimingMode::between;
  throw UsageError(concat("--mode is '", name, "', but must be plain, sustained or between"));
}

void keep_suites(std::vector<BenchCase>& cases, const std::string& list) {
  std::set<std::string> known;
  for (const BenchCase& bench_case : cases) known.insert(lower_case(bench_case.suite));
  const std::vector<std::string> wanted = RecordReader(lower_case(list), ',').next().value().fields;
  for (const std::string& suite : wanted) {
    if (known.contains(suite)) continue;
    std::string names;
    for (const std::string& name : known) names += ' ' + name;
    throw UsageError(concat("there is no suite '", suite, "'; the suites are:", names));
  }
  std::erase_if(cases, [&](const BenchCase& bench_case) {
    return std::ranges::count(wanted, lower_case(bench_case.suite)) == 0;
  });
}

Timing timing_of(const Arguments& arguments) {
  const Timing timing{timing_mode(arguments.value("--mode")), arguments.has("--quick")};
  if (timing.quick && timing.mode == TimingMode::sustained)
    throw UsageError("--quick and --mode sustained exclude each other");
  return timing;
}

std::vector<BenchCase> all_cases(const Arguments& arguments) {
  if (arguments.has("--call") && (arguments.has("--random") || !arguments.words().empty()))
    throw UsageError("--call excludes a case file and --random");
  if (arguments.has("--random")) {
    if (!arguments.words().empty()) throw UsageError("--random and a case file exclude each other");
    const std::uint64_t count = arguments.number("--random", 1, most_random_cases);
    return random_cases(arguments.number("--seed", 1, UINT32_MAX, 1), count);
  }
  if (arguments.has("--seed")) throw UsageError("--seed needs --random");
  if (arguments.has("--call")) return {parse_call(arguments.value("--call"))};
  if (arguments.words().empty()) return parse_cases(build_facts::standard_benchmark, "cases.csv");
  return read_case_file(arguments.words().front());
}

std::vector<BenchCase> choose_cases(const Arguments& arguments) {
  std::vector<BenchCase> cases = all_cases(arguments);
  if (arguments.has("--suite")) keep_suites(cases, arguments.value("--suite"));
  return cases;
}

bool is_plain_standard_run(const Arguments& arguments) {
  const auto has = [&](const char* option) { return arguments.has(option); };
  return arguments.words().empty() && timing_mode(arguments.value("--mode")) == TimingMode::plain &&
         std::ranges::none_of(std::array{"--call", "--suite", "--random", "--quick", "--list"}, has);
}

void require_separate_files(const Arguments& arguments) {
  namespace fs = std::filesystem;
  const auto same = [](const std::string& one, const std::string& other) {
    std::error_code does_not_exist;
    return !one.empty() && !other.empty() &&
           (fs::absolute(one).lexically_normal() == fs::absolute(other).lexically_normal() ||
            fs::equivalent(one, other, does_not_exist));
  };
  for (const char* option : {"--csv", "--json"}) {
    if (arguments.has(option) && arguments.has("--list"))
      throw UsageError(concat("--list and ", option, " exclude each other"));
    if (!arguments.words().empty() && same(arguments.value(option), arguments.words().front()))
      throw UsageError(concat(option, " would overwrite the case file"));
  }
  if (same(arguments.value("--csv"), arguments.value("--json")))
    throw UsageError("--csv and --json name the same file");
}

// Not open if no file was asked for. Opened before the run, so that a bad path wastes no time.
std::ofstream open_output(const Arguments& arguments, const char* option) {
  if (!arguments.has(option)) return {};
  std::ofstream file(arguments.value(option));
  if (!file) throw std::runtime_error(concat(arguments.value(option), ": ", std::strerror(errno)));
  return file;
}

std::vector<Result> run_cases(Machine& machine, const Libraries& libraries,
                              const std::vector<BenchCase>& cases, Timing timing, std::ofstream& csv) {
  std::vector<Case> gemms;
  gemms.reserve(cases.size());
  for (const BenchCase& bench_case : cases) gemms.push_back(bench_case.gemm);
  Arena arena(machine, gemms);

  const Columns details = details_needed(cases);
  if (csv.is_open()) write_csv_header(csv, details);
  std::vector<Result> results;
  const auto record = [&](const Result& result) {
    results.push_back(result);
    print_result(std::cout, result);
    if (csv.is_open()) write_csv_row(csv, result, details);
  };
  print_heading(std::cout);
  for (const BenchCase& bench_case : cases) {
    try {
      record({bench_case, measure(machine, libraries, arena, bench_case.gemm, timing)});
    } catch (const ContextLost& lost) {
      record({bench_case, {Status::failed, lost.what()}});
      std::cout << "The CUDA context is lost: " << count_of(cases.size() - results.size(), "case")
                << " did not run.\n";
      break;
    }
  }
  return results;
}

}  // namespace

int bench_command(const std::vector<std::string>& words) {
  const Arguments arguments(
      words, {"--help", "--host", "--list", "--quick"},
      {"--suite", "--random", "--seed", "--mode", "--csv", "--json", "--call", "--library"}, 1);
  if (arguments.has("--help")) {
    std::cout << help;
    return 0;
  }
  if (arguments.has("--host") &&
      (!is_plain_standard_run(arguments) || arguments.has("--csv") || arguments.has("--json")))
    throw UsageError("--host goes only with --library");
  require_separate_files(arguments);
  const Timing timing = timing_of(arguments);
  const std::vector<BenchCase> cases = choose_cases(arguments);
  if (arguments.has("--list")) {
    write_case_file(std::cout, cases);
    if (!std::cout.flush()) throw std::runtime_error("could not write all of the cases");
    return 0;
  }

  const std::unique_ptr<Machine> gpu = open_gpu();
  if (!gpu) throw std::runtime_error("no GPU found, and the benchmark needs one");
  const Libraries libraries(*gpu, load_tgblas(arguments.value("--library"), false), load_cublas());
  std::ofstream csv = open_output(arguments, "--csv");
  std::ofstream json = open_output(arguments, "--json");
  std::cout << libraries.describe(*gpu);
  if (timing.mode != TimingMode::plain) std::cout << "Mode: " << arguments.value("--mode") << '\n';
  std::cout << '\n';

  if (arguments.has("--host")) {
    print_host_figures(std::cout, measure_host(*gpu, libraries));
    return 0;
  }

  const std::vector<Result> results = run_cases(*gpu, libraries, cases, timing, csv);
  if (json.is_open()) {
    const std::string mode = arguments.has("--mode") ? arguments.value("--mode") : "plain";
    write_json(json, {gpu->name(), libraries.cublas().version(), mode, timing.quick}, results);
  }
  print_suites(std::cout, results);
  if (timing.quick) std::cout << "These figures are rough: --quick times each case only briefly.\n";
  const auto failed = std::ranges::count(results, Status::failed,
                                         [](const Result& result) { return result.measurement.status; });
  if (!arguments.words().empty()) print_workload(std::cout, workload_of(results));
  if (failed > 0) std::cout << "FAIL: " << count_of(failed, "case") << " failed the check\n";
  if (failed == 0 && is_plain_standard_run(arguments))
    print_host_figures(std::cout << '\n', measure_host(*gpu, libraries));
  std::cout.flush();
  if (!csv) throw std::runtime_error("could not write all of " + arguments.value("--csv"));
  if (!json) throw std::runtime_error("could not write all of " + arguments.value("--json"));
  return failed == 0 ? 0 : 1;
}

}  // namespace tgblas::validation
