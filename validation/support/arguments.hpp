// A command's arguments: "--flag", "--option VALUE" or "--option=VALUE", and plain words.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <map>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace tgblas::validation {

struct UsageError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

class Arguments {
 public:
  using Names = std::initializer_list<std::string_view>;

  // Throws UsageError for an unknown, repeated or incomplete option, and for too many plain words.
  Arguments(const std::vector<std::string>& arguments, Names flags, Names options, std::size_t most_words);

  bool has(const std::string& name) const { return given_.contains(name); }
  std::string value(const std::string& name) const { return has(name) ? given_.at(name) : ""; }
  const std::vector<std::string>& words() const { return words_; }

  // Throws UsageError unless the option is absent or a whole number in that range.
  std::uint64_t number(const std::string& name, std::uint64_t least, std::uint64_t most,
                       std::uint64_t otherwise = 0) const;

  // The flags and options again, as a shell would need them, each after a space.
  std::string spelled_without(Names left_out) const;

 private:
  std::map<std::string, std::string> given_;  // a flag has an empty value
  std::vector<std::string> words_;
};

std::string shell_quoted(const std::string& word);

}  // namespace tgblas::validation
