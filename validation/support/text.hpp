// Small helpers for building messages.
#pragma once

#include <sstream>
#include <string>

namespace tgblas::validation {

template <typename... Parts>
std::string concat(const Parts&... parts) {
  std::ostringstream text;
  (text << ... << parts);
  return text.str();
}

// "1 case", "2 cases".
inline std::string count_of(std::size_t count, const char* noun) {
  return concat(count, ' ', noun, count == 1 ? "" : "s");
}

}  // namespace tgblas::validation
