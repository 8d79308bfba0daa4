#include "core/settings.hpp"

#include <cstdlib>

#include "core/check.hpp"

namespace tgblas {
namespace {

std::string_view from_environment(std::string_view name) {
  const char* value = std::getenv(std::string(name).c_str());
  return value != nullptr ? value : "";
}

}  // namespace

MaybeError Settings::read_environment() {
  allows_tf32_ = from_environment("NVIDIA_TF32_OVERRIDE") != "0";
  set_kernel(from_environment(kernel_name));
  return set_mode(from_environment(mode_name));
}

MaybeError Settings::set(std::string_view name, std::string_view value) {
  if (name == mode_name) return set_mode(value);
  if (name != kernel_name) return broken_rule("name", name, "be TGBLAS_MODE or TGBLAS_KERNEL");
  set_kernel(value);
  return {};
}

MaybeError Settings::set_mode(std::string_view value) {
  if (value.empty() || value == "auto") {
    mode_ = Mode::automatic;
  } else if (value == "always") {
    mode_ = Mode::always;
  } else if (value == "off") {
    mode_ = Mode::off;
  } else {
    return broken_rule(mode_name, value, "be auto, always or off");
  }
  return {};
}

void Settings::set_kernel(std::string_view pattern) {
  const std::scoped_lock lock(patterns_mutex_);
  kernel_ = patterns_.emplace(pattern).first->c_str();
}

}  // namespace tgblas
