// The settings, as a command finds them before it loads the library or starts a program.
#pragma once

#include <string>

#include "core/settings.hpp"

namespace tgblas::launcher {

// Warns of each mistyped variable, and removes it, so that no library or child warns again.
void read_and_clean_environment(Settings& settings);

// Throws if there is no room for it.
void set_variable(std::string_view name, const std::string& value);

// Or "".
std::string variable(const char* name);

}  // namespace tgblas::launcher
