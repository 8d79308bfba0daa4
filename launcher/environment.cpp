#include "launcher/environment.hpp"

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <system_error>

namespace tgblas::launcher {

void read_and_clean_environment(Settings& settings) {
  for (const Settings::Ignored& ignored : settings.read_environment()) {
    std::fprintf(stderr, "tgblas: ignoring a setting: %s\n", ignored.error.message.c_str());
    unsetenv(ignored.variable.c_str());
  }
}

void set_variable(std::string_view name, const std::string& value) {
  if (setenv(std::string(name).c_str(), value.c_str(), 1) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot set " + std::string(name));
  }
}

std::string variable(const char* name) {
  const char* const value = std::getenv(name);
  return value != nullptr ? value : "";
}

}  // namespace tgblas::launcher
