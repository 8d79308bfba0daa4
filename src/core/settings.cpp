#include "core/settings.hpp"

#include <charconv>
#include <cstdlib>

#include "core/check.hpp"

namespace tgblas {
namespace {

std::string_view from_environment(std::string_view name) {
  const char* value = std::getenv(std::string(name).c_str());
  return value != nullptr ? value : "";
}

}  // namespace

std::vector<Error> Settings::read_environment() {
  allows_tf32_ = from_environment("NVIDIA_TF32_OVERRIDE") != "0";
  std::vector<Error> errors;
  for (const std::string_view name : {mode_name, kernel_name, scratch_name}) {
    if (const auto error = set(name, from_environment(name))) errors.push_back(*error);
  }
  return errors;
}

MaybeError Settings::set(std::string_view name, std::string_view value) {
  if (name == mode_name) return set_mode(value);
  if (name == scratch_name) return set_scratch_cap(value);
  if (name != kernel_name)
    return broken_rule("name", name, "be TGBLAS_MODE, TGBLAS_KERNEL or TGBLAS_SCRATCH_MIB");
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

MaybeError Settings::set_scratch_cap(std::string_view value) {
  constexpr std::int64_t most = 1 << 20;
  std::int64_t mib = default_scratch_mib;
  if (!value.empty()) {
    const auto [end, problem] = std::from_chars(value.begin(), value.end(), mib);
    if (problem != std::errc{} || end != value.end() || mib < 0 || mib > most) {
      return broken_rule(scratch_name, value, "be a whole number of MiB from 0 to " + std::to_string(most));
    }
  }
  scratch_mib_ = mib;
  return {};
}

void Settings::set_kernel(std::string_view pattern) {
  const std::scoped_lock lock(patterns_mutex_);
  kernel_ = patterns_.emplace(pattern).first->c_str();
}

}  // namespace tgblas
