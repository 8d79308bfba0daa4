// The tgblas command.
#include <algorithm>
#include <cstdlib>
#include <exception>
#include <filesystem>
#include <iostream>

#include "bench/start_up.hpp"
#include "build_facts.hpp"
#include "commands.hpp"
#include "info.hpp"
#include "launcher/environment.hpp"
#include "launcher/run_command.hpp"
#include "scenarios/runner.hpp"
#include "support/arguments.hpp"

namespace tgblas::validation {
namespace {

constexpr int could_not_run = 2;

constexpr const char* help = R"(Usage: tgblas COMMAND [OPTION]...

  run       run a program with tgblas serving its GEMMs
  validate  check tgblas's results against cuBLAS and a float64 reference
  bench     time tgblas against cuBLAS
  info      show the GPU, the driver, the kernels, the cuBLAS found and the settings

Every command takes --help and --version.
)";

// Those of a build tree and of an installation, wherever it has been moved.
std::vector<std::filesystem::path> library_folders() {
  const std::filesystem::path here = std::filesystem::read_symlink("/proc/self/exe").parent_path();
  const auto installed =
      std::filesystem::path(build_facts::library_folder).lexically_relative(build_facts::command_folder);
  return {(here / "../shim").lexically_normal(), (here / installed).lexically_normal()};
}

// Otherwise, with TGBLAS_TRACE still set, replaying a trace would write over it.
void spare_trace_among(const std::vector<std::string>& words, Settings& settings) {
  const std::string name(row_of(Setting::trace).name);
  std::error_code is_no_file;
  for (const std::string& word : words) {
    if (!std::filesystem::equivalent(word, settings.text(Setting::trace), is_no_file)) continue;
    settings.set(name, "");
    unsetenv(name.c_str());
  }
}

int dispatch(const std::string& program, const std::string& command, const std::vector<std::string>& words) {
  Settings settings;
  launcher::read_and_clean_environment(settings);
  // First, because a --version among its words may be the program's.
  if (command == "run") return launcher::run_command(words, library_folders(), settings);
  spare_trace_among(words, settings);
  if (command == "--version" || std::ranges::count(words, "--version") > 0) {
    std::cout << "tgblas " << build_facts::version << '\n';
    return 0;
  }
  if (command == "--help") {
    std::cout << help;
    return 0;
  }
  if (command == "validate") return validate_command(program, words);
  if (command == "info") return info_command(words, settings);
  if (command == "bench") return bench_command(words);
  if (command == scenarios::child_command_name) return scenarios::child_command(words);
  if (command == start_up_command_name) {
    const std::unique_ptr<Machine> gpu = open_gpu();
    return gpu ? start_up_command(*gpu, words) : start_up_command(*open_host(), words);
  }
  std::cerr << "tgblas: unknown command '" << command << "'\n" << help;
  return could_not_run;
}

}  // namespace
}  // namespace tgblas::validation

int main(int argc, char** argv) {
  namespace validation = tgblas::validation;
  if (argc < 2) {
    std::cerr << validation::help;
    return validation::could_not_run;
  }
  const auto explain_usage = [&](const std::exception& error) {
    std::cerr << "tgblas: " << error.what() << "\nSee 'tgblas " << argv[1] << " --help'.\n";
  };
  try {
    return validation::dispatch(argv[0], argv[1], {argv + 2, argv + argc});
  } catch (const validation::UsageError& error) {
    explain_usage(error);
  } catch (const tgblas::launcher::UsageError& error) {
    explain_usage(error);
  } catch (const std::exception& error) {
    std::cerr << "tgblas: " << error.what() << '\n';
  }
  return validation::could_not_run;
}
