#include "shim/process.hpp"

#include <algorithm>
#include <set>
#include <string>

#include "core/check.hpp"
#include "kernels/table.hpp"
#include "shim/status.hpp"

namespace tgblas::shim {
namespace {

std::string kernel_families() {
  std::set<std::string> families;
  for (const Kernel& kernel : kernel_table())
    families.insert(kernel.name.substr(0, kernel.name.rfind('_', kernel.name.find('x'))));
  std::string text;
  for (const std::string& family : families) text += (text.empty() ? "" : ", ") + family;
  return text;
}

}  // namespace

MaybeError check_kernel_pattern(std::string_view pattern) {
  const auto is_named = [&](const Kernel& kernel) { return matches(kernel, pattern); };
  if (pattern.empty() || std::ranges::any_of(kernel_table(), is_named)) return {};
  return broken_rule(
      row_of(Setting::kernel).name, pattern,
      "be a name from `tgblas info --kernels`, or its first words; names start with " + kernel_families());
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
