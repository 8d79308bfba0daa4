#include "shim/process.hpp"

#include "shim/status.hpp"

namespace tgblas::shim {

Settings& settings(Warnings warnings) {
  static Settings* const instance = [&] {
    auto* const fresh = new Settings;
    for (const auto& ignored : fresh->read_environment()) {
      if (warnings == Warnings::printed) report("ignoring a setting", ignored.error.message);
    }
    return fresh;
  }();
  return *instance;
}

}  // namespace tgblas::shim
