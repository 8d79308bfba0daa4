#include "shim/process.hpp"

#include "shim/status.hpp"

namespace tgblas::shim {

Settings& settings() {
  static Settings* const instance = [] {
    auto* const fresh = new Settings;
    for (const Error& error : fresh->read_environment()) report("ignoring a setting", error.message);
    return fresh;
  }();
  return *instance;
}

}  // namespace tgblas::shim
