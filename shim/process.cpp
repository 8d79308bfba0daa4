#include "shim/process.hpp"

#include "shim/status.hpp"

namespace tgblas::shim {

Settings& settings() {
  static Settings* const instance = [] {
    auto* const fresh = new Settings;
    for (const auto& ignored : fresh->read_environment()) report("ignoring a setting", ignored.error.message);
    return fresh;
  }();
  return *instance;
}

}  // namespace tgblas::shim
