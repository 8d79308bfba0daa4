// tgblas validate
#include <fnmatch.h>

#include <cmath>
#include <cstdlib>
#include <iostream>
#include <map>

#include "bench/case_file.hpp"
#include "commands.hpp"
#include "scenarios/runner.hpp"
#include "support/arguments.hpp"
#include "support/errors.hpp"
#include "support/last_words.hpp"
#include "support/text.hpp"
#include "validate/cases.hpp"
#include "validate/progress.hpp"
#include "validate/report.hpp"
#include "validate/run_case.hpp"

namespace tgblas::validation {
namespace {

constexpr const char* help = R"(Usage: tgblas validate [CASES.csv] [OPTION]...
Runs GEMMs through tgblas and through cuBLAS, and judges both against a float64 reference.
With no GPU it runs the small cases on the CPU simulator, against the reference alone.
A file of cases, such as a trace from 'tgblas run --trace', takes the place of the standard ones.

  --call FIELDS     instead of a file, one row of it, such as types=bf16,ops=TN,m=768,n=16,k=768
  --require-gpu     fail if there is no GPU
  --simulator       use the simulator even if there is a GPU
  --all-kernels     force each row of the kernel table in turn, at the edges of its tile
  --kernel PATTERN  the same for some rows: a name, its first words, or a shell pattern
  --case PATTERN    only the cases whose names match a shell pattern, such as 'large/bf16/*'
  --quick           only small cases, and two for each forced row; meant for compute-sanitizer
  --soak N          instead, N random calls of every kind, judged by the reference alone
  --seed N          another series of them
  --no-cublas       do not load cuBLAS
  --library PATH    check this build of tgblas

Exit status: 0 if every case passed, 1 if one failed, 2 if the validation could not run.
)";

constexpr std::uint64_t most_soak_calls = 1000000;
constexpr std::size_t reserve_bytes = std::size_t{64} << 20;
constexpr int most_failures_shown = 12;  // of one kind

bool matches(const std::string& pattern, const std::string& name) {
  return fnmatch(pattern.c_str(), name.c_str(), 0) == 0;
}

// Null if the simulator is to be used.
std::unique_ptr<Machine> choose_gpu(const Arguments& arguments) {
  if (arguments.has("--simulator")) {
    if (arguments.has("--require-gpu")) throw UsageError("--simulator and --require-gpu exclude each other");
    return nullptr;
  }
  std::unique_ptr<Machine> gpu = open_gpu();
  if (gpu) return gpu;
  if (arguments.has("--require-gpu")) throw std::runtime_error("no GPU found, and --require-gpu was given");
  std::cout << "No GPU found: running the small cases on the simulator.\n";
  return nullptr;
}

bool forces_kernels(const Arguments& arguments) {
  return arguments.has("--all-kernels") || arguments.has("--kernel");
}

std::vector<tgblas_kernel_info> rows_to_force(const std::vector<KernelTableRow>& table,
                                              const Arguments& arguments) {
  const std::string pattern = arguments.has("--kernel") ? arguments.value("--kernel") : "*";
  std::vector<tgblas_kernel_info> rows;
  for (const auto& [row, runs_here] : table) {
    if (runs_here && (matches(pattern, row.name) || matches(pattern + "_*", row.name))) rows.push_back(row);
  }
  if (rows.empty()) throw UsageError(concat("no kernel that runs here matches '", pattern, "'"));
  return rows;
}

std::vector<Case> choose_soak_cases(const Arguments& arguments, Size size) {
  if (forces_kernels(arguments)) throw UsageError("--soak and forced kernels exclude each other");
  const std::uint64_t seed = arguments.number("--seed", 1, UINT32_MAX, 1);
  return soak_cases(seed, arguments.number("--soak", 1, most_soak_calls), size);
}

bool replays(const Arguments& arguments) { return arguments.has("--call") || !arguments.words().empty(); }

// The user's own cases. They are read first, so that a mistake in them is found at once.
std::vector<Case> cases_to_replay(const Arguments& arguments) {
  if (!replays(arguments)) return {};
  if (forces_kernels(arguments) || arguments.has("--soak") || arguments.has("--quick"))
    throw UsageError("a case file or --call excludes --all-kernels, --kernel, --soak and --quick");
  if (arguments.has("--call") && !arguments.words().empty())
    throw UsageError("--call and a case file exclude each other");
  std::vector<Case> cases;
  for (const BenchCase& named : arguments.has("--call") ? std::vector{parse_call(arguments.value("--call"))}
                                                        : read_case_file(arguments.words().front())) {
    Case& gemm = cases.emplace_back(named.gemm);
    gemm.kind = named.suite;
    gemm.label = named.name;
  }
  return cases;
}

// Past this, one case would take the simulator minutes. Few tiles are smaller than 64 by 64 by 32.
bool suits_simulator(const Case& gemm) {
  const auto tiled = [](std::int64_t side, int tile) {
    return std::ceil(static_cast<double>(side) / tile) * tile;
  };
  const double work =
      tiled(gemm.m(), 64) * tiled(gemm.n(), 64) * tiled(gemm.k(), 32) * static_cast<double>(gemm.batch());
  return work <= 0x1p28 && gemm.bytes() <= 0x1p28;
}

std::vector<Case> choose_cases(const std::vector<KernelTableRow>& table, const Arguments& arguments,
                               std::vector<Case> replayed, bool on_gpu) {
  const Size size = arguments.has("--quick") ? Size::quick : on_gpu ? Size::full : Size::small;
  std::vector<Case> cases = replays(arguments)          ? std::move(replayed)
                            : arguments.has("--soak")   ? choose_soak_cases(arguments, size)
                            : forces_kernels(arguments) ? kernel_cases(rows_to_force(table, arguments), size)
                                                        : standard_cases(table, size);
  if (arguments.has("--case")) {
    const std::string pattern = arguments.value("--case");
    std::erase_if(cases, [&](const Case& gemm) { return !matches(pattern, gemm.name()); });
  }
  return cases;
}

std::vector<scenarios::Scenario> choose_scenarios(const Arguments& arguments, bool on_gpu) {
  if (!on_gpu || replays(arguments) || forces_kernels(arguments) || arguments.has("--soak") ||
      arguments.has("--quick"))
    return {};
  return scenarios::matching(arguments.has("--case") ? arguments.value("--case") : "*",
                             !arguments.has("--no-cublas"));
}

void run_scenarios(const std::vector<scenarios::Scenario>& chosen, const std::string& library_path,
                   const std::string& repeat_command, Report& report) {
  if (!chosen.empty()) std::cout << "Running " << count_of(chosen.size(), "scenario") << '\n' << std::flush;
  for (const scenarios::Outcome& outcome : scenarios::run_in_children(chosen, library_path)) {
    report.add_scenario(outcome);
    if (outcome.verdict != scenarios::Verdict::failed) continue;
    std::cout << "FAILED: " << outcome.cause << "\n  " << repeat_command << shell_quoted(outcome.name)
              << '\n';
  }
}

// The command line of this run, up to the name or the fields of one case.
std::string command_for_one_case(const std::string& program, const Arguments& arguments) {
  std::string command;
  for (const char* variable : {"TGBLAS_SIM_ARCH", "TGBLAS_KERNEL", "TGBLAS_MODE"}) {
    if (const char* value = std::getenv(variable)) command += concat(variable, '=', shell_quoted(value), ' ');
  }
  return concat(command, shell_quoted(program), " validate", arguments.spelled_without({"--case", "--call"}),
                replays(arguments) ? " --call " : " --case ");
}

Report run_cases(Machine& machine, bool on_gpu, const Libraries& libraries, const std::vector<Case>& cases,
                 const Arguments& arguments, const std::string& repeat_command) {
  const bool bare_inputs = arguments.has("--quick");
  CaseMemory memory(machine, (on_gpu || arguments.has("--soak")) && !bare_inputs ? reserve_bytes : 0);
  std::map<std::string, int> failures;
  Report report;
  Progress progress(cases.size());
  const auto fail = [&](const Case& gemm, const char* cause, bool always_show = false) {
    report.add_failed(gemm);
    progress.erase();
    if (const int count = ++failures[gemm.kind]; count > most_failures_shown && !always_show) {
      if (count == most_failures_shown + 1)
        std::cout << "Further failures in " << gemm.kind << " are only counted.\n";
      return;
    }
    std::cout << "FAILED: " << cause << "\n  " << repeat_command
              << shell_quoted(replays(arguments) ? call_text({"", "", gemm}) : gemm.name()) << '\n'
              << std::flush;
  };
  const auto skip = [&](const Case& gemm, const char* cause) {
    report.add_skipped(gemm, cause);
    progress.erase();
    if (replays(arguments)) std::cout << "Skipped, as " << cause << " it: " << gemm.name() << '\n';
  };
  for (std::size_t done = 0; done < cases.size(); ++done) {
    const Case& gemm = cases[done];
    progress.show(done, gemm.kind);
    if (replays(arguments) && !on_gpu && !suits_simulator(gemm)) {
      skip(gemm, "the simulator is too slow for");
      continue;
    }
    std::optional<LastWords> last_words;
    if (gemm.ends_at_fences && !on_gpu) {
      last_words.emplace(concat("FAILED: a segmentation fault, as from going past the end of an operand\n  ",
                                repeat_command, shell_quoted(gemm.name()),
                                "\nFAIL: no further case can run\n"));
    }
    try {
      report.add_passed(gemm, run_case(machine, libraries, gemm, bare_inputs, memory));
    } catch (const CaseFailure& failure) {
      fail(gemm, failure.what());
    } catch (const OutOfMemory&) {
      skip(gemm, "memory was too short for");
    } catch (const ContextLost& lost) {
      fail(gemm, lost.what(), true);
      std::cout << "The CUDA context is lost: " << count_of(cases.size() - done - 1, "case")
                << " did not run.\n";
      break;
    }
  }
  progress.erase();
  return report;
}

}  // namespace

int validate_command(const std::string& program, const std::vector<std::string>& words) {
  const Arguments arguments(
      words, {"--help", "--require-gpu", "--simulator", "--all-kernels", "--quick", "--no-cublas"},
      {"--kernel", "--case", "--library", "--soak", "--seed", "--call"}, 1);
  if (arguments.has("--help")) {
    std::cout << help;
    return 0;
  }

  if (arguments.has("--seed") && !arguments.has("--soak")) throw UsageError("--seed needs --soak");

  std::vector<Case> replayed = cases_to_replay(arguments);

  std::unique_ptr<Machine> machine = choose_gpu(arguments);
  const bool on_gpu = machine != nullptr;
  if (!on_gpu) machine = open_host();
  Libraries libraries(*machine, load_tgblas(arguments.value("--library"), !on_gpu), std::nullopt);
  if (on_gpu && !arguments.has("--no-cublas") && !arguments.has("--soak"))
    libraries.add_cublas(*machine, load_cublas());
  const std::vector<KernelTableRow> table = libraries.kernel_table();
  const std::vector<Case> cases = choose_cases(table, arguments, std::move(replayed), on_gpu);
  const std::vector<scenarios::Scenario> chosen_scenarios = choose_scenarios(arguments, on_gpu);
  if (cases.empty() && chosen_scenarios.empty()) {
    throw UsageError(
        concat("no case matches '", arguments.value("--case"), "'", on_gpu ? "" : " without a GPU"));
  }
  const std::string cublas = libraries.has_cublas() ? libraries.cublas_name() : "";
  std::cout << libraries.describe(*machine) << std::flush;

  Report report =
      run_cases(*machine, on_gpu, libraries, cases, arguments, command_for_one_case(program, arguments));
  run_scenarios(chosen_scenarios, arguments.value("--library"), command_for_one_case(program, arguments),
                report);
  report.print(std::cout);
  if (forces_kernels(arguments)) {
    report.print_kernel_rows(std::cout, table.size());
  } else {
    report.print_families(std::cout);
  }
  if (report.passed() + report.failed() == 0)
    throw std::runtime_error("every case was skipped, so nothing was checked");

  std::cout << (report.failed() == 0 ? "PASS: " : "FAIL: ") << report.passed() << " passed, "
            << report.failed() << " failed; ";
  if (libraries.has_cublas()) {
    std::cout << report.compared_with_cublas() << " compared with " << cublas << " on " << machine->name()
              << '\n';
  } else {
    std::cout << (on_gpu ? "on " + machine->name() : "simulator only") << ", cuBLAS was not compared\n";
  }
  std::cout.flush();
  return report.failed() == 0 ? 0 : 1;
}

}  // namespace tgblas::validation
