// Runs scenarios, each in a new process: it may then crash, hang or reset the device, and harm no other.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "scenarios/list.hpp"

namespace tgblas::validation::scenarios {

// Those whose names match a shell pattern.
std::vector<Scenario> matching(const std::string& pattern, bool has_cublas);

enum class Verdict : std::uint8_t { passed, failed, skipped };

struct Outcome {
  std::string name;
  Verdict verdict;
  std::string cause;
};

// `library_path` is as for load_tgblas().
std::vector<Outcome> run_in_children(const std::vector<Scenario>& chosen, const std::string& library_path);

// The hidden subcommand that such a child runs: `tgblas run-scenario NAME [LIBRARY]`.
inline constexpr const char* child_command_name = "run-scenario";
int child_command(const std::vector<std::string>& words);

}  // namespace tgblas::validation::scenarios
