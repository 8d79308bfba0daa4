// Small helpers for building messages.
#pragma once

#include <iomanip>
#include <sstream>
#include <string>

namespace tgblas::validation {

template <typename... Parts>
std::string concat(const Parts&... parts) {
  std::ostringstream text;
  (text << ... << parts);
  return text.str();
}

// The cells of a table.
inline std::string left(const std::string& text, int width) {
  return concat(std::left, std::setw(width), text, ' ');
}
inline std::string right(const std::string& text, int width) { return concat(std::setw(width), text, ' '); }
inline std::string decimal(double value, int digits) {
  return concat(std::fixed, std::setprecision(digits), value);
}

// "1 case", "2 cases".
inline std::string count_of(std::size_t count, const char* noun) {
  return concat(count, ' ', noun, count == 1 ? "" : "s");
}

}  // namespace tgblas::validation
