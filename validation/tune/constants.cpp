#include "constants.hpp"

#include <algorithm>
#include <bit>
#include <charconv>
#include <fstream>
#include <regex>
#include <stdexcept>

namespace tgblas::validation {
namespace {

// In the order of Costs.
constexpr std::array header_names{"hopper_cost.hpp",  "skinny_cost.hpp", "tiny_cost.hpp",   "small_plans.hpp",
                                  "direct_plans.hpp", "gemv_plans.hpp",  "repack_plans.hpp"};

struct Declaration {
  std::string name;
  float value;
  std::string before;  // the text between the last value and this one
};

struct Header {
  std::filesystem::path path;
  std::vector<Declaration> declarations;
  std::string rest;
};

Header read_header(const std::filesystem::path& path) {
  static const std::regex structure(R"(struct (\w+) \{)");
  static const std::regex member(R"((  float (\w+) = )([0-9.]+)(;.*))");
  std::ifstream file(path);
  if (!file) throw std::runtime_error("cannot read " + path.string());
  Header header{path, {}, {}};
  std::string owner;
  for (std::string line; std::getline(file, line);) {
    std::smatch parts;
    if (std::regex_match(line, parts, structure)) owner = parts.str(1);
    if (owner.ends_with("Costs") && std::regex_match(line, parts, member)) {
      header.declarations.push_back(
          {owner + "::" + parts.str(2), std::stof(parts.str(3)), header.rest + parts.str(1)});
      header.rest = parts.str(4) + '\n';
    } else {
      header.rest += line + '\n';
    }
  }
  return header;
}

std::vector<Header> read_headers(const std::filesystem::path& folder) {
  std::vector<Header> headers;
  std::vector<float> values;
  for (const char* name : header_names) {
    headers.push_back(read_header(folder / name));
    for (const Declaration& declaration : headers.back().declarations) values.push_back(declaration.value);
  }
  if (!std::ranges::equal(values, std::bit_cast<CostList>(fitted_costs)))
    throw std::runtime_error("the constants in " + folder.string() +
                             " are not those of this build: build again");
  return headers;
}

template <class... Format>
std::string text_of(float value, Format... format) {
  std::array<char, 64> text{};
  return {text.data(), std::to_chars(text.data(), text.data() + text.size(), value, format...).ptr};
}

}  // namespace

std::vector<std::string> names_of_constants(const std::filesystem::path& folder) {
  std::vector<std::string> names;
  for (const Header& header : read_headers(folder)) {
    for (const Declaration& declaration : header.declarations) names.push_back(declaration.name);
  }
  return names;
}

// No header is replaced until all the new ones are whole.
void write_constants(const std::filesystem::path& folder, const CostList& values) {
  const std::vector<Header> headers = read_headers(folder);
  const auto draft_of = [](const Header& header) { return header.path.string() + ".new"; };
  std::size_t next = 0;
  for (const Header& header : headers) {
    std::ofstream file(draft_of(header));
    for (const Declaration& declaration : header.declarations)
      file << declaration.before << text_of(values.at(next++), std::chars_format::fixed);
    if (!(file << header.rest << std::flush)) throw std::runtime_error("cannot write " + draft_of(header));
  }
  for (const Header& header : headers) std::filesystem::rename(draft_of(header), header.path);
}

float rounded(float value) { return std::stof(text_of(value, std::chars_format::scientific, 2)); }

}  // namespace tgblas::validation
