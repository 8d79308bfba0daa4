// `tgblas run`: starts a command with tgblas preloaded.
#pragma once

#include <filesystem>
#include <stdexcept>
#include <string>
#include <vector>

#include "core/settings.hpp"

namespace tgblas::launcher {

struct UsageError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// Returns the exit status, if it returns at all. The libraries are in the first folder that has them.
int run_command(const std::vector<std::string>& words, const std::vector<std::filesystem::path>& folders,
                Settings& settings);

}  // namespace tgblas::launcher
