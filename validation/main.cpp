// The tgblas command.
#include <algorithm>
#include <exception>
#include <iostream>

#include "bench/start_up.hpp"
#include "build_facts.hpp"
#include "commands.hpp"
#include "scenarios/runner.hpp"
#include "support/arguments.hpp"

namespace tgblas::validation {
namespace {

constexpr int could_not_run = 2;

constexpr const char* help = R"(Usage: tgblas COMMAND [OPTION]...

  validate  check tgblas's results against cuBLAS and a float64 reference
  bench     time tgblas against cuBLAS

Every command takes --help and --version.
)";

int dispatch(const std::string& program, const std::string& command, const std::vector<std::string>& words) {
  if (command == "--version" || std::ranges::count(words, "--version") > 0) {
    std::cout << "tgblas " << build_facts::version << '\n';
    return 0;
  }
  if (command == "--help") {
    std::cout << help;
    return 0;
  }
  if (command == "validate") return validate_command(program, words);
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
  try {
    return validation::dispatch(argv[0], argv[1], {argv + 2, argv + argc});
  } catch (const validation::UsageError& error) {
    std::cerr << "tgblas: " << error.what() << "\nSee 'tgblas " << argv[1] << " --help'.\n";
  } catch (const std::exception& error) {
    std::cerr << "tgblas: " << error.what() << '\n';
  }
  return validation::could_not_run;
}
