#include "support/arguments.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>

#include "support/text.hpp"

namespace tgblas::validation {

Arguments::Arguments(const std::vector<std::string>& arguments, Names flags, Names options,
                     std::size_t most_words) {
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const std::string& argument = arguments[i];
    if (!argument.starts_with('-')) {
      if (words_.size() == most_words) throw UsageError(concat("unexpected argument '", argument, "'"));
      words_.push_back(argument);
      continue;
    }

    const std::size_t equals = argument.find('=');
    const std::string name = argument.substr(0, equals);
    std::string value;
    if (std::ranges::count(options, name) > 0) {
      if (equals != std::string::npos) {
        value = argument.substr(equals + 1);
      } else if (i + 1 < arguments.size() && !arguments[i + 1].starts_with("--")) {
        value = arguments[++i];
      }
      if (value.empty()) throw UsageError(name + " needs a value");
    } else if (std::ranges::count(flags, name) == 0) {
      throw UsageError("unknown option " + name);
    } else if (equals != std::string::npos) {
      throw UsageError(name + " takes no value");
    }
    if (!given_.emplace(name, value).second && !value.empty()) throw UsageError(name + " is given twice");
  }
}

std::uint64_t Arguments::number(const std::string& name, std::uint64_t least, std::uint64_t most,
                                std::uint64_t otherwise) const {
  if (!has(name)) return otherwise;
  const std::string text = value(name);
  std::uint64_t found = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), found);
  if (error != std::errc{} || end != text.data() + text.size() || found < least || found > most) {
    throw UsageError(concat(name, " is '", text, "', but must be a whole number from ", least, " to ", most));
  }
  return found;
}

std::string Arguments::spelled_without(Names left_out) const {
  std::string text;
  for (const auto& [name, value] : given_) {
    if (std::ranges::count(left_out, name) == 0)
      text += concat(' ', name, value.empty() ? "" : ' ' + shell_quoted(value));
  }
  return text;
}

std::string shell_quoted(const std::string& word) {
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) != 0 ||
           std::string_view("_-+=.,/").find(static_cast<char>(c)) != std::string_view::npos;
  };
  if (!word.empty() && std::ranges::all_of(word, is_plain)) return word;
  std::string quoted = "'";
  for (const char c : word) quoted += c == '\'' ? "'\\''" : std::string(1, c);
  return quoted + "'";
}

}  // namespace tgblas::validation
