#include "scenarios/runner.hpp"

#include <fnmatch.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <filesystem>
#include <future>
#include <iostream>

#include "scenarios/library.hpp"
#include "support/arguments.hpp"
#include "support/text.hpp"

namespace tgblas::validation::scenarios {
namespace {

constexpr unsigned most_seconds = 60;
constexpr int skipped_status = 77;

Outcome run_in_child(const std::string& name, const std::string& library_path) {
  const std::string command =
      concat("exec ", shell_quoted(std::filesystem::read_symlink("/proc/self/exe")), ' ', child_command_name,
             ' ', shell_quoted(name), ' ', library_path.empty() ? "" : shell_quoted(library_path), " 2>&1");
  std::FILE* const child = popen(command.c_str(), "re");
  if (child == nullptr) return {name, Verdict::failed, "cannot start a process"};
  std::string output;
  for (int c = std::fgetc(child); c != EOF; c = std::fgetc(child)) output += static_cast<char>(c);
  const int status = pclose(child);

  if (status == 0 && output.empty()) return {name, Verdict::passed, ""};
  if (WIFSIGNALED(status)) {
    output += WTERMSIG(status) == SIGALRM ? concat("not finished after ", most_seconds, " s")
                                          : concat("ended by signal ", WTERMSIG(status));
  }
  if (output.empty()) output = concat("exit status ", WEXITSTATUS(status));
  if (output.ends_with('\n')) output.pop_back();
  const bool skipped = WIFEXITED(status) && WEXITSTATUS(status) == skipped_status;
  return {name, skipped ? Verdict::skipped : Verdict::failed, output};
}

}  // namespace

std::vector<Scenario> matching(const std::string& pattern, bool has_cublas) {
  std::vector<Scenario> chosen = all_scenarios();
  std::erase_if(chosen, [&](const Scenario& scenario) {
    return ((scenario.with_cublas || scenario.loads_cublas) && !has_cublas) ||
           fnmatch(pattern.c_str(), scenario.name.c_str(), 0) != 0;
  });
  return chosen;
}

std::vector<Outcome> run_in_children(const std::vector<Scenario>& chosen, const std::string& library_path) {
  std::vector<std::future<Outcome>> together;
  for (const Scenario& scenario : chosen) {
    if (scenario.alone) continue;
    together.push_back(std::async(std::launch::async, run_in_child, scenario.name, library_path));
  }
  std::vector<Outcome> outcomes;
  outcomes.reserve(chosen.size());
  for (std::future<Outcome>& child : together) outcomes.push_back(child.get());
  // The others may have had the memory that a skipped one lacked.
  for (Outcome& outcome : outcomes) {
    if (outcome.verdict == Verdict::skipped) outcome = run_in_child(outcome.name, library_path);
  }
  for (const Scenario& scenario : chosen) {
    if (scenario.alone) outcomes.push_back(run_in_child(scenario.name, library_path));
  }
  return outcomes;
}

int child_command(const std::vector<std::string>& words) {
  const std::vector<Scenario> known = all_scenarios();
  const auto scenario = std::ranges::find(known, words.empty() ? "" : words[0], &Scenario::name);
  if (scenario == known.end()) throw std::runtime_error("there is no such scenario");

  alarm(most_seconds);  // ends the process wherever it hangs, in a destructor at exit too
  try {
    if (scenario->with_cublas) load_cublas();
    open_library(words.size() > 1 ? words[1] : "");
    scenario->run();
    require_all_served();
    return 0;
  } catch (const CannotRun& cause) {
    std::cerr << cause.what() << '\n';
    return skipped_status;
  } catch (const std::exception& failure) {
    std::cerr << failure.what() << '\n';
    return 1;
  }
}

}  // namespace tgblas::validation::scenarios
