#include "shim/process.hpp"

#include <algorithm>

#include "core/check.hpp"
#include "kernels/table.hpp"
#include "shim/status.hpp"

namespace tgblas::shim {

MaybeError check_kernel_pattern(std::string_view pattern) {
  const auto is_named = [&](const Kernel& kernel) { return matches(kernel, pattern); };
  if (pattern.empty() || std::ranges::any_of(kernel_table(), is_named)) return {};
  return broken_rule(row_of(Setting::kernel).name, pattern,
                     "be the name of a kernel, or its first words: `tgblas info --kernels` lists them");
}

Settings& settings(Warnings warnings) {
  static Settings* const instance = [&] {
    auto* const fresh = new Settings;
    const auto ignore = [&](const Error& error) {
      if (warnings == Warnings::printed) report("ignoring a setting", error.message);
    };
    for (const auto& ignored : fresh->read_environment()) ignore(ignored.error);
    if (const auto error = check_kernel_pattern(fresh->kernel())) {
      ignore(*error);
      fresh->set(row_of(Setting::kernel).name, "");
    }
    return fresh;
  }();
  return *instance;
}

}  // namespace tgblas::shim
